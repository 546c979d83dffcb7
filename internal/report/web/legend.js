/** @import { Course } from "#course" */
/** @import { Pen } from "./types.js" */
import { byId, element, freshPen } from "#dom";
import { lengthText } from "#numbers";
import { useRole } from "#regions";
import { colours, markSign, startSign, vehicleSign } from "#signs";

const middle = { x: 10, y: 10 };

/**
 * Explains each sign that the map uses.
 * @param {Course} course
 */
export function showLegend(course) {
  const mostRoutes = 50;
  const { routes, marks, regions, roles, unit } = course.report;
  const placed = [...routes.keys()].filter((index) => routes[index].at.length > 0);
  for (const index of placed.slice(0, mostRoutes)) {
    const length = course.routeLengths[index];
    const name = length > 0 ? `${routes[index].name} (${unit ? "" : "length "}${lengthText(length, unit)})` : routes[index].name;
    addEntry(name, (pen) => vehicleSign(pen, middle, course.colour(index)));
  }
  if (placed.length > mostRoutes) byId("legend").append(element("li", "", `and ${placed.length - mostRoutes} more`));
  const colour = placed.length === 1 ? course.colour(placed[0]) : colours.faint;
  if (placed.length > 0) addEntry("start", (pen) => startSign(pen, middle, colour));
  for (const kind of new Set(marks.map((mark) => mark.kind))) addEntry(kind, (pen) => markSign(pen, middle, kind, colour));
  for (const role of roles.filter((_, index) => regions.some((region) => region.role === index))) {
    addEntry(role.name, (pen) => {
      useRole(pen, role);
      pen.roundRect(1.5, 4.5, 17, 11, 2);
      pen.fill();
      pen.stroke();
    });
  }
}

/**
 * @param {string} name
 * @param {(pen: Pen) => void} draw
 */
function addEntry(name, draw) {
  const sign = element("canvas", "");
  draw(freshPen(sign, { width: 20, height: 20 }));
  byId("legend").append(element("li", "", sign, name));
}
