// The report on a mission. Its tables come with the page; this adds the map, the playback and the heights.

/** @import { Briefing, Mark, Vehicle } from "./types.js" */
import { Course } from "#course";
import { byId, element, swatch } from "#dom";
import { showLegend } from "#legend";
import { MapPanel } from "#map";
import { lastUpTo, lengthText, valueAt } from "#numbers";
import { showPlayer } from "#player";
import { Playhead } from "#playhead";
import { Plot } from "#plot";

/** A mission's course, in its operator's words. A step is the time until some vehicle next does something. */
class MissionCourse extends Course {
  /** @param {Briefing} briefing */
  constructor(briefing) {
    super(briefing);
    this.briefing = briefing;
    this.highlightsSteps = false;
    this.detail = briefing.routes.reduce((sum, route) => sum + route.at.length, 0);
    this.routeOf.fill(0);
  }

  /** @param {number} clock */
  #clockText(clock) {
    const { hasTimes, departure, unit } = this.briefing;
    if (!hasTimes) return `After ${lengthText(Math.round(clock * 10) / 10, unit)}`;
    const [hours, minutes, seconds] = sexagesimal(clock);
    const span = `${hours > 0 ? `${hours} h ` : ""}${hours + minutes > 0 ? `${minutes} min ` : ""}${seconds} s`;
    if (departure === null) return `After ${span}`;
    const [hour, ...rest] = sexagesimal(departure + clock);
    return `${[hour % 24, ...rest].map((part) => String(part).padStart(2, "0")).join(":")} · after ${span}`;
  }

  /** @param {number} position */
  caption(position) {
    const text = this.report.steps[Math.ceil(position) - 1] ?? "";
    return { when: this.#clockText(this.clockAt(position)), what: text && !Number.isInteger(position) ? `next: ${text}` : text };
  }

  /** @param {number} route */
  routeText(route) {
    return this.report.routes[route].name;
  }

  /** @param {Mark} mark */
  describeMark({ kind, step, text, route, clock = 0 }) {
    const what = [kind === "visit" ? `visit ${step}` : kind, text].filter(Boolean).join(": ");
    return { position: this.positionAt(clock), text: `${this.routeText(route)}, ${what}. ${this.#clockText(clock)}` };
  }

  /**
   * @param {number} route
   * @param {number} entry
   * @param {number} share
   */
  describeLeg(route, entry, share) {
    const { at } = this.report.routes[route];
    const [from, to] = [this.clockAt(at[entry - 1]), this.clockAt(at[entry])];
    const clock = from + share * (to - from);
    return { position: this.positionAt(clock), text: `${this.routeText(route)}. ${this.#clockText(clock)}` };
  }
}

/** @param {number} seconds */
function sexagesimal(seconds) {
  const whole = Math.round(seconds);
  return [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
}

/**
 * Makes the rows of a table lead to their moments, and marks the latest that has begun.
 * @param {HTMLTableElement} table
 * @param {number} vehicle
 */
function linkRows(table, vehicle) {
  const rows = [...table.tBodies[0].rows];
  const positions = rows.map((row) => course.positionAt(Number(row.dataset.clock)));
  const rounding = 1e-6;
  /** @type {HTMLElement | undefined} */
  let current;
  table.tBodies[0].addEventListener("click", ({ target }) => {
    const row = target instanceof Element && target.closest("tr");
    course.routeOf.fill(vehicle); // which the map follows
    if (row) playhead.choose(positions[row.sectionRowIndex]);
  });
  playhead.watch(() => {
    const latest = rows[lastUpTo(positions, playhead.position + rounding)];
    if (latest === current) return;
    current?.removeAttribute("aria-current");
    latest?.setAttribute("aria-current", "step");
    current = latest;
  });
}

/**
 * @param {HTMLElement} figure
 * @param {Vehicle} vehicle
 * @param {number} index
 */
function showProfile(figure, { distances, heights, ground }, index) {
  const length = distances[distances.length - 1];
  const [unit, metres] = length < 2000 ? ["m", 1] : ["km", 1000];
  const clocks = briefing.routes[index].at.map((position) => course.clockAt(position));
  /** @param {number[]} pairs */
  const track = (pairs) => ({
    x: pairs.filter((_, i) => i % 2 === 0).map((distance) => distance / metres),
    y: pairs.filter((_, i) => i % 2 === 1),
  });
  const lines = [
    { name: "ground", colour: "#8a6d3b", isFilled: true, ...track(ground) },
    { name: course.routeText(index), colour: course.colour(index), ...track(heights) },
  ].filter((line) => line.x.length > 0);
  const plot = new Plot(figure.textContent, { name: `distance (${unit})`, end: length / metres, leastStep: 0 });
  plot.show(lines);
  plot.onSeek((distance) => playhead.seek(course.positionAt(valueAt(distances, clocks, distance * metres) ?? 0)));
  playhead.watch(() => plot.moveCursor((valueAt(clocks, distances, course.clockAt(playhead.position)) ?? 0) / metres));
  figure.append(plot.element);
  if (lines.length > 1) figure.append(element("ul", "key", ...lines.map((l) => element("li", "", swatch(l.colour), l.name))));
  figure.hidden = false;
}

/** @type {Briefing} */
const briefing = JSON.parse(byId("data").textContent);
const course = new MissionCourse(briefing);
const playhead = new Playhead(course);

byId("viewer").hidden = false;
showPlayer(course, playhead);
showLegend(course);
new MapPanel(course, playhead);
briefing.vehicles.forEach((vehicle, index) => {
  const card = byId(`vehicle-${index}`);
  for (const table of card.querySelectorAll("table")) linkRows(table, index);
  const figure = card.querySelector("figure");
  if (figure) showProfile(figure, vehicle, index);
});
