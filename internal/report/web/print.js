// A browser lays a page out for paper without telling its scripts the new sizes. So the page takes the paper's width on
// the screen first, where all that is drawn can be drawn again.

/** @type {(() => void)[]} */
const painters = [];

/** @param {boolean} printing */
function layOut(printing) {
  document.documentElement.classList.toggle("printing", printing);
  for (const paint of painters) paint();
}

addEventListener("beforeprint", () => layOut(true));
// The styles for the screen apply again only after the event.
addEventListener("afterprint", () => requestAnimationFrame(() => layOut(false)));

export function isPrinting() {
  return document.documentElement.classList.contains("printing");
}

/**
 * Calls `paint` whenever an element has a new size, on the screen or on paper.
 * @param {HTMLElement} target
 * @param {() => void} paint
 */
export function onLayout(target, paint) {
  new ResizeObserver(paint).observe(target);
  painters.push(paint);
}
