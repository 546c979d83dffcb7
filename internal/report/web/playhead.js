/** @import { Course } from "#course" */
import { clamp, valueAt } from "#numbers";

/** The position in the plan that every part of the page shows. */
export class Playhead {
  /** @type {((chosen: boolean) => void)[]} */
  #listeners = [];
  #course;
  #pace;
  #frame = 0;
  speed = 1;

  /** @param {Course} course */
  constructor(course) {
    this.#course = course;
    this.#pace = course.pace();
    this.position = course.end;
  }

  /** The step that is under way or has just ended; 0 at the start. */
  get step() {
    return Math.ceil(this.position);
  }

  get isPlaying() {
    return this.#frame !== 0;
  }

  /**
   * Calls a listener now and after each change, saying whether the reader has chosen a step.
   * @param {(chosen: boolean) => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    listener(false);
  }

  /** @param {number} position */
  seek(position, chosen = false) {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#move(position, chosen);
  }

  /** @param {number} step */
  choose(step) {
    this.seek(step, true);
  }

  /** @param {number} steps */
  skip(steps) {
    this.choose((steps > 0 ? Math.floor(this.position) : this.step) + steps);
  }

  /** The keys that move through the plan, wherever a control takes them. */
  keys() {
    const page = Math.max(10, Math.round(this.#course.end / 50));
    return {
      PageUp: () => this.skip(-page),
      PageDown: () => this.skip(page),
      Home: () => this.choose(0),
      End: () => this.choose(this.#course.end),
      " ": () => this.toggle(),
    };
  }

  toggle() {
    const { end, positions } = this.#course;
    if (this.isPlaying) {
      this.seek(this.position);
      return;
    }
    let second = this.position < end ? (valueAt(positions, this.#pace, this.position) ?? 0) : 0;
    let before = Infinity;
    /** @param {number} now */
    const advance = (now) => {
      second += clamp((now - before) / 1000, 0, 0.25) * this.speed; // a hidden tab gets no frames
      before = now;
      const position = valueAt(this.#pace, positions, second) ?? end;
      this.#frame = position < end ? requestAnimationFrame(advance) : 0;
      this.#move(position, false);
    };
    advance(performance.now());
  }

  /**
   * @param {number} position
   * @param {boolean} chosen
   */
  #move(position, chosen) {
    this.position = clamp(position, 0, this.#course.end);
    for (const listener of this.#listeners) listener(chosen);
  }
}
