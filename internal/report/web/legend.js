/** @import { Course } from "#course" */
/** @import { Pen } from "./types.js" */
import { byId, element, freshPen } from "#dom";
import { useRole } from "#regions";
import { useTransit } from "#routes";
import { colours, markSign, startSign, vehicleSign } from "#signs";

const middle = { x: 10, y: 10 };

/**
 * Explains each sign that the map uses.
 * @param {Course} course
 */
export function showLegend(course) {
  const mostRoutes = 50;
  const { routes, marks, regions, roles } = course.report;
  const placed = [...routes.keys()].filter((index) => routes[index].at.length > 0);
  for (const index of placed.slice(0, mostRoutes)) {
    addEntry(course.routeText(index), (pen) => vehicleSign(pen, middle, course.colour(index)));
  }
  if (placed.length > mostRoutes) byId("legend").append(element("li", "", `and ${placed.length - mostRoutes} more`));
  const colour = placed.length === 1 ? course.colour(placed[0]) : colours.faint;
  for (const name of routes.some((route) => route.transits) ? ["lane", "transit"] : []) {
    addEntry(name, (pen) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth: 2.4 });
      if (name === "transit") useTransit(pen);
      pen.stroke(new Path2D("M1,10h18"));
    });
  }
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
  const sign = element("canvas", "drawn");
  draw(freshPen(sign, { width: 20, height: 20 }));
  byId("legend").append(element("li", "", sign, name));
}
