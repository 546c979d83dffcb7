/** @import { Pen, Route } from "./types.js" */
/** @import { View } from "#view" */
import { arrowSign } from "#signs";

/**
 * Makes a pen draw the transits of a survey, which are the legs between its lanes.
 * @param {Pen} pen
 */
export function useTransit(pen) {
  pen.lineWidth = 1.1;
  pen.setLineDash([3, 4]);
}

/**
 * Strokes what is in sight of a route between two of its entries, with the pen as it is but for the transits, and
 * returns the number of lines that this took.
 * @param {Pen} pen
 * @param {View} view
 * @param {Route} route
 * @param {number} first
 * @param {number} last
 */
export function strokeRoute(pen, view, route, first, last) {
  let lines = strokeLegs(pen, view, route, first, last, 0);
  if (!route.transits) return lines;
  pen.save();
  useTransit(pen);
  lines += strokeLegs(pen, view, route, first, last, 1);
  pen.restore();
  return lines;
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Route} route
 * @param {number} first
 * @param {number} last
 * @param {number} transit 1 for the transits, and 0 for the other legs
 */
function strokeLegs(pen, view, route, first, last, transit) {
  const linesInStroke = 64; // one long path that crosses itself is slow to paint
  let [lines, fromX, fromY, isJoined] = [0, view.pageX(route.x[first]), view.pageY(route.y[first]), false];
  pen.beginPath();
  for (let i = first + 1; i <= last; i++) {
    const [x, y] = [view.pageX(route.x[i]), view.pageY(route.y[i])];
    if (i < last && Math.abs(x - fromX) + Math.abs(y - fromY) < 1) continue;
    const isInSight =
      (route.transits?.[i] ?? 0) === transit &&
      Math.max(x, fromX) > -4 &&
      Math.min(x, fromX) < view.width + 4 &&
      Math.max(y, fromY) > -4 &&
      Math.min(y, fromY) < view.height + 4;
    if (isInSight) {
      if (!isJoined) pen.moveTo(fromX, fromY);
      pen.lineTo(x, y);
      lines++;
    }
    const isFull = isInSight && lines % linesInStroke === 0;
    isJoined = isInSight && !isFull && !transit; // dashes start anew on each leg, as they do in playback
    if (isFull) {
      pen.stroke();
      pen.beginPath();
    }
    [fromX, fromY] = [x, y];
  }
  pen.stroke();
  return lines;
}

/**
 * Shows the direction of travel at intervals along a route.
 * @param {Pen} pen
 * @param {View} view
 * @param {Route} route
 * @param {string} colour
 */
export function paintArrows(pen, view, { x, y }, colour) {
  const [spacing, shortest] = [130, 18];
  let since = spacing / 2;
  for (let i = 1; i < x.length; i++) {
    const [right, up] = [x[i] - x[i - 1], y[i] - y[i - 1]];
    const length = Math.hypot(right, up) * view.scale;
    since += length;
    // Off the middle, so that the arrows of a way out and back do not meet.
    const place = { x: x[i - 1] + 0.6 * right, y: y[i - 1] + 0.6 * up };
    if (since < spacing || (length < shortest && since < 2 * spacing) || length === 0 || !view.shows(place)) continue;
    arrowSign(pen, view.onPage(place), Math.atan2(-up, right), colour);
    since = 0;
  }
}
