/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
import { byId, element, onKeys, swatch } from "#dom";
import { clamp, numberText } from "#numbers";
import { isPrinting, onLayout } from "#print";

/** Browsers cap the height of an element, so a longer list scrolls faster than its bar. */
const tallestList = 8e6;
/** No row is lower than this, in pixels. */
const leastRowHeight = 30;

/**
 * The list of steps. On the screen only the rows near those in sight exist, so that its length costs nothing. Rows wrap,
 * and so differ in height: when some share of the list is scrolled, that share of the rows lies above that share of the sight.
 */
export class StepList {
  #list = byId("steps");
  #holder = byId("extent");
  #window = byId("rows");
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #course;
  #playhead;
  #count;
  #selected = -1;

  /**
   * @param {Course} course
   * @param {Playhead} playhead
   */
  constructor(course, playhead) {
    this.#course = course;
    this.#playhead = playhead;
    this.#count = course.report.steps.length + 1;
    this.#holder.style.setProperty("--digits", `${String(this.#count).length + 0.5}ch`);
    this.#list.addEventListener("scroll", () => this.#draw());
    onLayout(this.#list, () => this.#measure());
    this.#measure();
    onKeys(this.#list, {
      ...playhead.keys(),
      ArrowUp: () => playhead.skip(-1),
      ArrowDown: () => playhead.skip(1),
    });
    playhead.watch((chosen) => {
      if (!chosen && playhead.step === this.#selected) return;
      // A long valid plan opens at its top, though the map shows its end.
      const opensAtTop = this.#selected < 0 && !course.report.failure;
      this.#selected = playhead.step;
      if (!opensAtTop) this.#reveal();
      this.#draw();
    });
  }

  /** Makes the list as long as if all its rows were like those that exist. */
  #measure() {
    this.#draw();
    this.#holder.style.height = `${Math.min((this.#window.offsetHeight / this.#rows.size) * this.#count, tallestList)}px`;
    this.#draw();
  }

  /** The pixels that can be scrolled. */
  #range() {
    return this.#list.scrollHeight - this.#list.clientHeight;
  }

  /** Returns how far the selected row is below the sight, or above it if negative, or null if it does not exist. */
  #overshoot() {
    const [row, sight] = [this.#rows.get(this.#selected)?.getBoundingClientRect(), this.#list.getBoundingClientRect()];
    return row ? Math.min(Math.max(row.bottom - sight.bottom, 0), row.top - sight.top) : null;
  }

  #reveal() {
    this.#list.scrollTop += this.#overshoot() ?? 0;
    this.#draw();
    if (Math.abs(this.#overshoot() ?? Infinity) > 1) this.#list.scrollTop = (this.#selected / (this.#count - 1)) * this.#range();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#list;
    const share = clamp(scrollTop / this.#range() || 0, 0, 1);
    const anchor = Math.min(Math.floor(share * this.#count), this.#count - 1);
    const reach = isPrinting() ? this.#count : Math.ceil(Math.max(clientHeight, innerHeight) / leastRowHeight);
    this.#keep(Math.max(anchor - reach, 0), Math.min(anchor + reach + 1, this.#count));
    const { offsetTop = 0, offsetHeight = 0 } = this.#rows.get(anchor) ?? {};
    const above = offsetTop + (share * this.#count - anchor) * offsetHeight;
    this.#window.style.top = `${Math.round(scrollTop + share * clientHeight - above)}px`;
    for (const [step, row] of this.#rows) row.ariaSelected = String(step === this.#selected);
    this.#list.setAttribute("aria-activedescendant", this.#rows.get(this.#selected)?.id ?? "");
  }

  /**
   * Makes the rows of a range of steps exist, and no others.
   * @param {number} first
   * @param {number} end
   */
  #keep(first, end) {
    for (const [step, row] of this.#rows) {
      if (step >= first && step < end) continue;
      row.remove();
      this.#rows.delete(step);
    }
    for (let step = end - 1; step >= first; step--) if (!this.#rows.has(step)) this.#addRow(step);
  }

  /** @param {number} step */
  #addRow(step) {
    const course = this.#course;
    const text = course.report.steps[step - 1] ?? "Start";
    const [action, ...args] = text.split(" ");
    const row = element(
      "div",
      course.report.failure?.step === step ? "row failing" : "row",
      element("span", "number", step > 0 ? String(step) : ""),
      swatch(course.routeOf[step] < 0 ? "none" : course.colour(course.routeOf[step])),
      element("span", "call", element("b", "", action), " ", args.map(shortArgument).join(" ")),
    );
    const tag = this.#tag(step);
    if (tag) row.append(element("span", "tag", tag));
    if (course.isTimed && step > 0 && step <= course.end) {
      row.append(element("span", "when", `at ${numberText(course.report.starts?.[step - 1] ?? null, 4)}`));
    }
    Object.assign(row, {
      id: `step-${step}`,
      role: "option",
      title: text,
      ariaPosInSet: step + 1,
      ariaSetSize: this.#count,
    });
    if (step > course.end) row.ariaDisabled = "true";
    else row.addEventListener("click", () => this.#playhead.choose(step));
    this.#window.insertBefore(row, this.#rows.get(step + 1) ?? null);
    this.#rows.set(step, row);
  }

  /** @param {number} step */
  #tag(step) {
    const { failure } = this.#course.report;
    if (failure?.step === step) return "fails";
    if (failure?.cause?.step === step) return "cause";
    return this.#course.marksOf.get(step)?.some((mark) => mark.kind === "event") ? "event" : "";
  }
}

/** @param {string} argument */
function shortArgument(argument) {
  return /^-?\d*\.\d+$/.test(argument) ? numberText(Number(Number(argument).toFixed(6)), 4).replaceAll(",", "") : argument;
}
