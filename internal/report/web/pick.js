/** @import { BoxedRegion } from "#regions" */
/** @import { Point, Report } from "./types.js" */
import { clamp } from "#numbers";
import { contains } from "#regions";

/**
 * Finds what is at a place of the map: a mark, or else a leg of a route, or else a region.
 * @param {Report} report
 * @param {BoxedRegion[]} regions
 * @param {Point} place
 * @param {number} reach
 * @returns {{text: string, step?: number} | null}
 */
export function pick(report, regions, place, reach) {
  const found = nearestMark(report, place, reach) ?? nearestLeg(report, place, reach);
  if (found) return found;
  const region = regions.findLast((candidate) => contains(candidate, place));
  return region ? { text: `${region.name} (${report.roles[region.role].name})` } : null;
}

/**
 * @param {Report} report
 * @param {Point} place
 * @param {number} reach
 */
function nearestMark({ marks }, place, reach) {
  let [nearest, least] = [-1, reach];
  marks.forEach(({ x, y, kind }, index) => {
    const distance = Math.hypot(x - place.x, y - place.y);
    if (distance < least || (kind === "failure" && distance < reach)) [nearest, least] = [index, distance];
  });
  if (nearest < 0) return null;
  const { kind, step, text } = marks[nearest];
  return { step, text: kind === "failure" ? text : `Step ${step}: ${text}` };
}

/**
 * @param {Report} report
 * @param {Point} place
 * @param {number} reach
 */
function nearestLeg({ routes, steps }, place, reach) {
  let [step, least] = [0, reach * reach];
  for (const { at, x, y } of routes) {
    for (let i = 1; i < at.length; i++) {
      const legX = x[i] - x[i - 1];
      const legY = y[i] - y[i - 1];
      const offX = place.x - x[i - 1];
      const offY = place.y - y[i - 1];
      // A leg of no length gives NaN, and so is never the nearest.
      const share = clamp((offX * legX + offY * legY) / (legX * legX + legY * legY), 0, 1);
      const squared = (offX - share * legX) ** 2 + (offY - share * legY) ** 2;
      if (squared < least) [step, least] = [Math.ceil(at[i]), squared];
    }
  }
  return step > 0 ? { step, text: `Step ${step}: ${steps[step - 1]}` } : null;
}
