// The signs that the map and its legend share. Their places are in pixels.

/** @import { Box, Mark, Pen, Point } from "./types.js" */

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
 * Stands for a vehicle that is on a number, and leaves that to be read.
 * @param {Pen} pen
 * @param {Point} at
 * @param {string} colour
 */
export function ringSign(pen, at, colour) {
  circle(pen, at, 11.5);
  finish(pen, "#0000", colour, 2.5);
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {string} number
 * @param {string} colour
 */
export function badgeSign(pen, { minX, minY, maxX, maxY }, number, colour) {
  pen.beginPath();
  pen.roundRect(minX, minY, maxX - minX, maxY - minY, (maxY - minY) / 2);
  finish(pen, colour, "#fff", 1);
  useFont(pen, 10, 700);
  Object.assign(pen, { fillStyle: "#fff", textAlign: "center" });
  pen.fillText(number, (minX + maxX) / 2, (minY + maxY) / 2 + 0.5, maxX - minX - 3);
  pen.textAlign = "start";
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
    case "end":
      pen.beginPath();
      pen.rect(x - 5, y - 5, 10, 10);
      finish(pen, colour, "#fff", 1.5);
      break;
    case "recharge":
      circle(pen, at, 8);
      finish(pen, colours.event, "#fff", 1.5);
      pen.fillStyle = "#fff";
      pen.fill(new Path2D(`M${x},${y}m1.5,-6l-5,7h3l-1,5 5,-7h-3z`));
      break;
    case "visit":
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
