/** @import { Point } from "./types.js" */
import { distance } from "#view";

/**
 * @typedef {object} Gestures All places are in pixels from the element's corner.
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, about: Point) => void} zoom
 * @property {(at: Point) => void} tap
 * @property {(at: Point | null) => void} hover
 */

/**
 * Turns the mouse, the wheel and fingers into gestures.
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function watchGestures(target, { pan, zoom, tap, hover }) {
  const longestTap = 6;
  /** @type {Map<number, Point>} */
  const held = new Map();
  let dragged = 0;

  /** @param {MouseEvent} event */
  const placeOf = (event) => {
    const { left, top } = target.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    dragged = held.size === 0 ? 0 : Infinity;
    held.set(event.pointerId, placeOf(event));
  });
  target.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), placeOf(event)];
    if (!from) {
      hover(to);
      return;
    }
    held.set(event.pointerId, to);
    dragged += distance(from, to);
    const other = [...held.values()].find((place) => place !== to);
    pan((to.x - from.x) / held.size, (to.y - from.y) / held.size);
    if (other && distance(from, other) > 0) {
      zoom(distance(to, other) / distance(from, other), {
        x: (to.x + other.x) / 2,
        y: (to.y + other.y) / 2,
      });
    }
  });
  target.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && dragged < longestTap) tap(placeOf(event));
  });
  target.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  target.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hover(null));
  target.addEventListener("dblclick", (event) => zoom(2, placeOf(event)));
  target.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      zoom(2 ** (-pixels / (event.ctrlKey ? 80 : 300)), placeOf(event)); // a pinch on a touchpad sets ctrlKey
    },
    { passive: false },
  );
}

/**
 * Reports where the reader clicks a chart or drags along it. A finger counts only once it has gone sideways, since it
 * also moves a little before the browser takes it for scrolling.
 * @param {HTMLElement} target
 * @param {(event: MouseEvent) => void} seek
 */
export function watchScrubbing(target, seek) {
  const leastSwipe = 10;
  /** @type {Point} */
  let start = { x: 0, y: 0 };
  /** @type {"undecided" | "scrubs" | "scrolls"} */
  let intent = "scrolls";
  target.addEventListener("pointerdown", (event) => {
    start = { x: event.clientX, y: event.clientY };
    intent = event.pointerType === "mouse" ? "scrubs" : "undecided";
  });
  target.addEventListener("pointermove", (event) => {
    const [across, down] = [Math.abs(event.clientX - start.x), Math.abs(event.clientY - start.y)];
    if (intent === "undecided" && Math.hypot(across, down) > leastSwipe) intent = across > 2 * down ? "scrubs" : "scrolls";
    if (intent === "scrubs" && event.buttons === 1) seek(event);
  });
  target.addEventListener("click", (event) => intent !== "scrolls" && seek(event));
}
