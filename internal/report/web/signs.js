// The signs that the map and its legend share. Their places are in pixels.

/** @import { Mark, Pen, Point } from "./types.js" */

export const colours = {
  ink: "#1f2937",
  faint: "#5b6675",
  event: "#b45309",
  failure: "#dc2626",
};

/**
 * @param {Pen} pen
 * @param {number} size
 */
export function useFont(pen, size, weight = 400) {
  pen.font = `${weight} ${size}px Inter, system-ui, sans-serif`;
  pen.textBaseline = "middle";
}

/**
 * @param {Pen} pen
 * @param {string} fill
 * @param {string} stroke
 * @param {number} width
 */
export function finish(pen, fill, stroke, width) {
  Object.assign(pen, {
    fillStyle: fill,
    strokeStyle: stroke,
    lineWidth: width,
  });
  pen.fill();
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 */
function circle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {string} colour
 */
export function startSign(pen, { x, y }, colour) {
  pen.beginPath();
  pen.roundRect(x - 5.5, y - 5.5, 11, 11, 2);
  finish(pen, "#fff", colour, 2.5);
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {string} colour
 */
export function vehicleSign(pen, at, colour) {
  circle(pen, at, 8);
  finish(pen, "#fff", colour, 2);
  circle(pen, at, 4);
  finish(pen, colour, colour, 1);
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {Mark["kind"]} kind
 * @param {string} colour that of an action's route
 */
export function markSign(pen, at, kind, colour, size = 1) {
  const { x, y } = at;
  switch (kind) {
    case "action":
      circle(pen, at, 4.5 * size);
      finish(pen, colour, "#fff", 1.5 * size);
      break;
    case "event":
      pen.beginPath();
      for (const [right, down] of [
        [0, -1],
        [1, 0],
        [0, 1],
        [-1, 0],
      ])
        pen.lineTo(x + 7 * size * right, y + 7 * size * down);
      pen.closePath();
      finish(pen, colours.event, "#fff", 1.2 * size);
      break;
    case "failure":
      circle(pen, at, 9);
      finish(pen, colours.failure, "#fff", 1.5);
      pen.beginPath();
      for (const slant of [-3.3, 3.3]) {
        pen.moveTo(x - 3.3, y - slant);
        pen.lineTo(x + 3.3, y + slant);
      }
      pen.lineWidth = 2;
      pen.stroke();
  }
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} angle
 * @param {string} colour
 */
export function arrowSign(pen, { x, y }, angle, colour) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  pen.beginPath();
  for (const [ahead, aside] of [
    [5.5, 0],
    [-5, 4.2],
    [-2.5, 0],
    [-5, -4.2],
  ]) {
    pen.lineTo(x + ahead * cos - aside * sin, y + ahead * sin + aside * cos);
  }
  pen.fillStyle = colour;
  pen.fill();
}
