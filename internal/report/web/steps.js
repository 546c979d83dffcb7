/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
import { byId, element, onKeys, swatch } from "#dom";
import { clamp, numberText } from "#numbers";

/** Browsers cap the height of an element, so a longer list scrolls faster than its bar. */
const tallestList = 8e6;

/** The list of steps. Only the rows in sight exist, so that its length costs nothing. */
export class StepList {
  #list = byId("steps");
  #holder = byId("rows");
  #rowHeight = matchMedia("(pointer: coarse)").matches ? 38 : 30;
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #course;
  #playhead;
  #count;
  #height;
  #selected = -1;

  /**
   * @param {Course} course
   * @param {Playhead} playhead
   */
  constructor(course, playhead) {
    this.#course = course;
    this.#playhead = playhead;
    this.#count = course.report.steps.length + 1;
    this.#height = Math.min(this.#count * this.#rowHeight, tallestList);
    this.#holder.style.height = `${this.#height}px`;
    this.#holder.style.setProperty("--digits", `${String(this.#count).length + 0.5}ch`);
    this.#list.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#list);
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

  /** The distance that the rows move for each pixel that is scrolled. */
  #gearing() {
    const sight = this.#list.clientHeight;
    return this.#height > sight ? (this.#count * this.#rowHeight - sight) / (this.#height - sight) : 1;
  }

  #reveal() {
    const [top, gearing, margin] = [this.#selected * this.#rowHeight, this.#gearing(), this.#rowHeight];
    const least = top + this.#rowHeight + margin - this.#list.clientHeight;
    this.#list.scrollTop = clamp(this.#list.scrollTop * gearing, least, top - margin) / gearing;
  }

  #draw() {
    const spare = 4;
    const { scrollTop, clientHeight } = this.#list;
    const top = scrollTop * this.#gearing();
    const first = Math.max(Math.floor(top / this.#rowHeight) - spare, 0);
    const end = Math.min(Math.ceil((top + clientHeight) / this.#rowHeight) + spare, this.#count);
    for (const [step, row] of this.#rows) {
      if (step >= first && step < end) continue;
      row.remove();
      this.#rows.delete(step);
    }
    for (let step = end - 1; step >= first; step--) {
      const row = this.#rows.get(step) ?? this.#addRow(step);
      row.style.top = `${step * this.#rowHeight - top + scrollTop}px`;
      row.ariaSelected = String(step === this.#selected);
    }
    this.#list.setAttribute("aria-activedescendant", this.#rows.get(this.#selected)?.id ?? "");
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
    row.style.height = `${this.#rowHeight}px`;
    if (step > course.end) row.ariaDisabled = "true";
    else row.addEventListener("click", () => this.#playhead.choose(step));
    this.#holder.insertBefore(row, this.#rows.get(step + 1) ?? null);
    this.#rows.set(step, row);
    return row;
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
