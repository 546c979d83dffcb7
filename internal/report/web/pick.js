/** @import { Course } from "#course" */
/** @import { BoxedRegion } from "#regions" */
/** @import { Point } from "./types.js" */
import { clamp } from "#numbers";
import { contains } from "#regions";

/**
 * Finds what is at a place of the map: a mark, or else a leg of a route, or else a region.
 * @param {Course} course
 * @param {BoxedRegion[]} regions
 * @param {Point} place
 * @param {number} reach
 * @returns {{text: string, position?: number} | null}
 */
export function pick(course, regions, place, reach) {
  const found = nearestMark(course, place, reach) ?? nearestLeg(course, place, reach);
  if (found) return found;
  const under = regions.filter((candidate) => contains(candidate, place));
  const region = under.findLast(({ role }) => course.report.roles[role].opacity > 0) ?? under.at(-1);
  if (!region) return null;
  const role = course.report.roles[region.role].name;
  return { text: region.name ? `${region.name} (${role})` : role };
}

/**
 * @param {Course} course
 * @param {Point} place
 * @param {number} reach
 */
function nearestMark(course, place, reach) {
  const { marks } = course.report;
  let [nearest, least] = [-1, reach];
  marks.forEach(({ x, y, kind }, index) => {
    const distance = Math.hypot(x - place.x, y - place.y);
    if (distance < least || (kind === "failure" && distance < reach)) [nearest, least] = [index, distance];
  });
  return nearest < 0 ? null : course.describeMark(marks[nearest]);
}

/**
 * @param {Course} course
 * @param {Point} place
 * @param {number} reach
 */
function nearestLeg(course, place, reach) {
  let [nearest, least] = [{ route: -1, entry: 0, share: 0 }, reach * reach];
  for (const [route, { at, x, y }] of course.report.routes.entries()) {
    for (let i = 1; i < at.length; i++) {
      const legX = x[i] - x[i - 1];
      const legY = y[i] - y[i - 1];
      const offX = place.x - x[i - 1];
      const offY = place.y - y[i - 1];
      // A leg of no length gives NaN, and so is never the nearest.
      const share = clamp((offX * legX + offY * legY) / (legX * legX + legY * legY), 0, 1);
      const squared = (offX - share * legX) ** 2 + (offY - share * legY) ** 2;
      if (squared < least) [nearest, least] = [{ route, entry: i, share }, squared];
    }
  }
  return nearest.route < 0 ? null : course.describeLeg(nearest.route, nearest.entry, nearest.share);
}
