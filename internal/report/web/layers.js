/** @import { Course } from "#course" */
/** @import { BoxedRegion } from "#regions" */
/** @import { Pen, Point } from "./types.js" */
/** @import { View } from "#view" */
import { paintBodies, paintOutlines } from "#bodies";
import { byId, freshPen, typedById } from "#dom";
import { paintNotes } from "#notes";
import { clamp, lastUpTo, multiples, numberText } from "#numbers";
import { paintRegions } from "#regions";
import { paintArrows, strokeRoute } from "#routes";
import { arrowSign, colours, markSign, ringSign, useFont, vehicleSign } from "#signs";

/** A map of more corners than this is stretched while it moves, and painted anew once it rests. */
const mostCornersInFrame = 3000;
/** Finding room for a mark's label counts as much as painting this many corners. */
const cornersToMark = 10;
const restMilliseconds = 120;
const fullWidth = 2.4;

/** The canvases of the map. Each is painted only when what it shows has changed. */
export class Layers {
  #course;
  #regions;
  /** @type {View | null} The view that all but the live layer were painted for. */
  #painted = null;
  /** @type {View | null} The view that they are stretched to. */
  #stretched = null;
  #corners = 0;
  #restTimer = 0;
  #routeWidth = fullWidth;
  #position = 0;
  /** @type {Point[]} The marks that show their numbers. */
  #numbered = [];
  /** @type {{pen: Pen, position: number} | null} The way travelled, which playback only adds to. */
  #trail = null;

  /**
   * @param {Course} course
   * @param {BoxedRegion[]} regions
   */
  constructor(course, regions) {
    this.#course = course;
    this.#regions = regions;
  }

  /**
   * @param {View} view
   * @param {number} position
   */
  show(view, position) {
    const painted = this.#painted;
    this.#position = position;
    if (
      painted &&
      view !== painted &&
      this.#corners > mostCornersInFrame &&
      view.width === painted.width &&
      view.height === painted.height
    ) {
      this.#stretch(painted, view);
    } else if (view !== painted) {
      this.#paintStill(view);
    }
    this.#paintTrail(this.#painted ?? view);
    this.#paintLive(view);
  }

  /**
   * @param {View} painted
   * @param {View} view
   */
  #stretch(painted, view) {
    if (view === this.#stretched) return; // playback must not put off the rest
    this.#stretched = view;
    const corner = view.onPage(painted.onMap({ x: 0, y: 0 }));
    byId("layers").style.transform = `translate(${corner.x}px, ${corner.y}px) scale(${view.scale / painted.scale})`;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#paintStill(view);
      this.show(view, this.#position);
    }, restMilliseconds);
  }

  /** @param {View} view */
  #paintStill(view) {
    const course = this.#course;
    const { routes, roles, swath, onEarth } = course.report;
    const ground = penFor("ground", view);
    clearTimeout(this.#restTimer);
    byId("layers").style.transform = "";
    this.#painted = view;
    this.#trail = null;
    paintGrid(ground, view);
    this.#corners = paintRegions(ground, view, this.#regions, roles) + paintOutlines(ground, view, course);
    // Routes that would cover much of the map are drawn thin and without arrows.
    const isCrowded = course.distance * view.scale > 12 * (view.width + view.height) && this.#corners > mostCornersInFrame;
    // Lanes keep to a quarter of their spacing, so that the shade shows between them.
    this.#routeWidth = swath > 0 ? clamp((swath * view.scale) / 4, 0.3, fullWidth) : isCrowded ? 1.4 : fullWidth;
    routes.forEach((route, index) => {
      Object.assign(ground, {
        strokeStyle: `${course.colour(index)}55`,
        lineWidth: Math.min(this.#routeWidth, 1.6),
      });
      this.#corners += strokeRoute(ground, view, route, 0, route.at.length - 1);
    });
    const notes = penFor("notes", view);
    for (const [index, route] of this.#routeWidth < fullWidth ? [] : routes.entries())
      paintArrows(notes, view, route, course.colour(index));
    const { count, numbered } = paintNotes(notes, view, course, this.#regions);
    this.#corners += cornersToMark * count;
    this.#numbered = numbered;
    if (onEarth) paintNorth(notes);
    else numberGrid(notes, view);
  }

  /** @param {View} view */
  #paintTrail(view) {
    if (!this.#trail || this.#trail.position > this.#position) this.#trail = { pen: penFor("trail", view), position: -1 };
    const { pen, position } = this.#trail;
    this.#course.report.routes.forEach((route, index) => {
      Object.assign(pen, {
        strokeStyle: this.#course.colour(index),
        lineWidth: this.#routeWidth,
      });
      strokeRoute(pen, view, route, Math.max(lastUpTo(route.at, position), 0), lastUpTo(route.at, this.#position));
    });
    this.#trail.position = this.#position;
  }

  /**
   * Paints the step under way and the vehicles.
   * @param {View} view
   */
  #paintLive(view) {
    const [course, position, pen] = [this.#course, this.#position, penFor("live", view)];
    const step = Math.ceil(position);
    paintBodies(pen, view, course, position);
    course.report.routes.forEach((route, index) => {
      const place = course.placeAt(index, position);
      if (!place) return;
      const [colour, at, reached] = [course.colour(index), view.onPage(place), lastUpTo(route.at, position)];
      const isOnNumber = this.#numbered.some(({ x, y }) => Math.hypot(x - place.x, y - place.y) * view.scale < 4);
      pen.save();
      if (isOnNumber) pen.clip(new Path2D(`M0,0H${view.width}V${view.height}H0zM${at.x - 8},${at.y - 8}h16v16h-16z`), "evenodd");
      if (course.highlightsSteps && course.routeOf[step] === index) {
        Object.assign(pen, { strokeStyle: `${colour}38`, lineWidth: 10 });
        strokeRoute(pen, view, route, Math.max(lastUpTo(route.at, step - 1), 0), lastUpTo(route.at, step));
      }
      Object.assign(pen, { strokeStyle: colour, lineWidth: this.#routeWidth });
      const transits = route.transits?.slice(reached, reached + 2);
      strokeRoute(pen, view, { ...route, x: [route.x[reached], place.x], y: [route.y[reached], place.y], transits }, 0, 1);
      pen.restore();
      (isOnNumber ? ringSign : vehicleSign)(pen, at, colour);
    });
    const last = course.report.marks.at(-1);
    if (last?.kind === "failure") markSign(pen, view.onPage(last), last.kind, ""); // no vehicle may hide it
  }
}

/**
 * @param {string} id
 * @param {View} view
 */
function penFor(id, view) {
  return freshPen(typedById(id, HTMLCanvasElement), view);
}

/**
 * @param {Pen} pen
 * @param {View} view
 */
function paintGrid(pen, view) {
  const [box, step] = [view.box(), view.gridStep()];
  pen.fillStyle = "#dfe7f1";
  for (const x of multiples(step, box.minX, box.maxX)) pen.fillRect(Math.round(view.pageX(x)), 0, 1, view.height);
  for (const y of multiples(step, box.minY, box.maxY)) pen.fillRect(0, Math.round(view.pageY(y)), view.width, 1);
}

/**
 * @param {Pen} pen
 * @param {View} view
 */
function numberGrid(pen, view) {
  const [box, step, corner] = [view.box(), view.gridStep(), 28];
  useFont(pen, 10);
  pen.fillStyle = colours.faint;
  for (const x of multiples(step, box.minX, box.maxX - corner / view.scale))
    pen.fillText(numberText(x, 12), view.pageX(x) + 4, view.height - 8);
  for (const y of multiples(step, box.minY + corner / view.scale, box.maxY))
    pen.fillText(numberText(y, 12), 5, view.pageY(y) - 7);
}

/** @param {Pen} pen */
function paintNorth(pen) {
  arrowSign(pen, { x: 18, y: 18 }, -Math.PI / 2, colours.faint);
  useFont(pen, 12);
  pen.fillText("N", 18 - pen.measureText("N").width / 2, 33);
}
