/** @import { Mark, Report } from "./types.js" */
import { lengthText, numberText, valueAt } from "#numbers";

/** What each step of a plan does, and when. */
export class Course {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.end = report.replayed;
    /** How much there is to watch, which sets the length of playback. */
    this.detail = this.end;
    this.highlightsSteps = true;
    this.positions = Array.from({ length: this.end + 1 }, (_, i) => i);
    this.isTimed = (report.times?.[this.end] ?? 0) > 0;
    /** The axis of the slider and the charts at each whole position: time, or else steps. */
    this.clock = (this.isTimed && report.times) || this.positions;
    /** The route that each step concerns, or -1. */
    this.routeOf = new Int32Array(report.steps.length + 1).fill(-1);
    this.distanceOf = new Float64Array(this.end + 1);
    this.routeLengths = report.routes.map((_, index) => this.#measure(index));
    // Where steps overlap, the route that moves after a start may be another step's.
    report.movers?.forEach((route, index) => {
      if (route >= 0) this.routeOf[index + 1] = route;
    });
    /** @type {Map<number, Mark[]>} */
    this.marksOf = new Map();
    for (const mark of report.marks) {
      if (mark.kind === "action") this.routeOf[mark.step] = mark.route;
      if (!this.marksOf.get(mark.step)?.push(mark)) this.marksOf.set(mark.step, [mark]);
    }
    this.distance = this.routeLengths.reduce((sum, length) => sum + length, 0);
  }

  /** @param {number} index */
  #measure(index) {
    const { at, x, y } = this.report.routes[index];
    let total = 0;
    for (let i = 1; i < at.length; i++) {
      const [step, length] = [Math.ceil(at[i]), Math.hypot(x[i] - x[i - 1], y[i] - y[i - 1])];
      if (length > 0 && step > 0 && this.routeOf[step] < 0) this.routeOf[step] = index;
      this.distanceOf[step] += length;
      total += length;
    }
    return total;
  }

  /** @param {number} route */
  colour(route) {
    return this.report.colours[route % this.report.colours.length];
  }

  /** @param {number} position */
  clockAt(position) {
    return valueAt(this.positions, this.clock, position) ?? 0;
  }

  /** @param {number} clock */
  positionAt(clock) {
    return valueAt(this.clock, this.positions, clock) ?? 0;
  }

  /**
   * Says when a position is, and what happens there.
   * @param {number} position
   */
  caption(position) {
    const [{ steps, starts }, clock] = [this.report, this.clockAt(position)];
    const step = position <= 1 && clock < (starts?.[0] ?? 0) ? 0 : Math.ceil(position);
    const when = step === 0 ? "Start" : `Step ${numberText(step)} of ${numberText(steps.length)}`;
    return {
      when: this.isTimed ? `${when} · time ${numberText(clock, 4)}` : when,
      what: step === 0 ? "" : `(${steps[step - 1]})`,
    };
  }

  /**
   * Names a route in the legend.
   * @param {number} route
   */
  routeText(route) {
    const [{ routes, unit }, length] = [this.report, this.routeLengths[route]];
    return length > 0 ? `${routes[route].name} (${unit ? "" : "length "}${lengthText(length, unit)})` : routes[route].name;
  }

  /**
   * @param {Mark} mark
   * @returns {{text: string, position: number}}
   */
  describeMark({ kind, step, text }) {
    return { position: step, text: kind === "failure" ? text : `Step ${step}: ${text}` };
  }

  /**
   * Describes a place on the leg that ends at an entry of a route.
   * @param {number} route
   * @param {number} entry
   * @param {number} _share how far along the leg it is
   * @returns {{text: string, position: number} | null}
   */
  describeLeg(route, entry, _share) {
    const step = Math.ceil(this.report.routes[route].at[entry]);
    return step > 0 ? { position: step, text: `Step ${step}: ${this.report.steps[step - 1]}` } : null;
  }

  /**
   * Returns where a route is at a position, or null if it has no place yet.
   * @param {number} route
   * @param {number} position
   */
  placeAt(route, position) {
    const track = this.report.routes[route];
    const [x, y] = [valueAt(track.at, track.x, position), valueAt(track.at, track.y, position)];
    return x === null || y === null ? null : { x, y };
  }

  /**
   * Returns the second of playback at which each whole position is reached. Time passes evenly, so that
   * vehicles keep their speeds. Without it distance does, but for a short stay at every step.
   */
  pace() {
    const [seconds, stayShare] = [
      Math.min((this.isTimed ? 4 : 1) + this.detail * 0.7, 15 + Math.sqrt(this.detail)),
      this.isTimed ? 1e-6 : 0.2,
    ];
    const whole = this.isTimed ? this.clock[this.end] : this.distance;
    const pace = [0];
    for (let step = 1; step <= this.end; step++) {
      const part = this.isTimed ? this.clock[step] - this.clock[step - 1] : this.distanceOf[step];
      const share = whole > 0 && Number.isFinite(whole) ? part / whole : 1 / this.end;
      pace.push(pace[step - 1] + seconds * ((1 - stayShare) * share + stayShare / this.end));
    }
    return pace;
  }
}
