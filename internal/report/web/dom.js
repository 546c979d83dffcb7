// Every text reaches the page through textContent or append, so that a name is never read as markup.

/** @param {string} id */
export function byId(id) {
  return typedById(id, HTMLElement);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typedById(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 */
export function svgElement(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** @param {string} colour */
export function swatch(colour) {
  const dot = element("span", "swatch");
  dot.style.background = colour;
  return dot;
}

/**
 * Empties a canvas, and returns a pen that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size
 */
export function freshPen(canvas, size) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser cannot draw");
  const ratio = Math.min(devicePixelRatio, 2);
  // This empties it. On paper, Chromium would paint white for a clearRect, over the layers below.
  Object.assign(canvas, { width: Math.round(size.width * ratio), height: Math.round(size.height * ratio) });
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

/**
 * Returns a function that has `draw` run before the next frame, once however often it is called.
 * @param {() => void} draw
 */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

/**
 * Runs the action for a key in place of whatever the browser would do.
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
