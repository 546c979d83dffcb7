/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
/** @import { Bar, Lane, Pen } from "./types.js" */
import { byId, element, freshPen, swatch, typedById } from "#dom";
import { watchScrubbing } from "#gestures";
import { clamp, multiples, numberText, roundStep } from "#numbers";
import { onLayout } from "#print";

const [rowHeight, leastBarWidth, tickSpacing, margin] = [22, 2, 80, 12];

/** The Gantt chart. Only the rows in sight are painted, so that their number costs nothing. */
export class Gantt {
  #scroller = byId("lanes");
  #canvas = typedById("bars", HTMLCanvasElement);
  #lanes;
  /** The height at which each lane begins. A long name makes its lane taller. */
  #tops = [0];
  #end;
  #failing;
  #clock = 0;

  /**
   * @param {Course} course
   * @param {Playhead} playhead
   */
  constructor(course, playhead) {
    this.#lanes = course.report.lanes;
    this.#end = course.clock[course.end];
    this.#failing = course.report.failure?.step || -1;
    byId("schedule").hidden = false;
    for (const { name, colour, rows } of this.#lanes) {
      const label = element("li", "", swatch(colour), element("span", "", name));
      label.style.minHeight = `${rows * rowHeight}px`;
      byId("lane-names").append(label);
    }
    this.#scroller.addEventListener("scroll", () => this.#draw());
    onLayout(this.#scroller, () => this.#draw());
    watchScrubbing(this.#canvas, (event) => playhead.seek(course.positionAt(this.#clockAt(event.offsetX)), true));
    this.#canvas.addEventListener("pointermove", (event) => {
      this.#canvas.title = this.#barsAt(event.offsetX, event.offsetY + this.#scroller.scrollTop)
        .map((bar) => `${bar.step > 0 ? course.report.steps[bar.step - 1] : bar.text}, ${spanText(bar)}`)
        .join("\n");
    });
    playhead.watch(() => {
      this.#clock = course.clockAt(playhead.position);
      this.#moveCursor();
    });
  }

  #moveCursor() {
    byId("schedule-cursor").style.transform = `translateX(${this.#canvas.offsetLeft + this.#pageX(this.#clock)}px)`;
  }

  /** @param {number} clock */
  #pageX(clock) {
    return margin + (clock / this.#end) * (this.#canvas.clientWidth - 2 * margin);
  }

  /** @param {number} x */
  #clockAt(x) {
    return clamp((x - margin) / (this.#canvas.clientWidth - 2 * margin), 0, 1) * this.#end;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #barsAt(x, y) {
    const [reach, most] = [3, 6];
    const lane = this.#tops.findLastIndex((top) => top <= y);
    const row = Math.floor((y - this.#tops[lane]) / rowHeight);
    return (this.#lanes[lane]?.bars ?? [])
      .filter((bar) => bar.row === row && this.#pageX(bar.from) - reach <= x && x <= this.#pageX(bar.to) + reach)
      .slice(0, most);
  }

  #draw() {
    this.#canvas.style.height = "0"; // or it would hold the lanes at their last height
    this.#tops = [0];
    for (const label of byId("lane-names").children)
      this.#tops.push((this.#tops.at(-1) ?? 0) + label.getBoundingClientRect().height);
    const { clientHeight: height, scrollTop } = this.#scroller;
    this.#canvas.style.height = `${height}px`;
    const width = this.#canvas.clientWidth;
    if (width <= 2 * margin) return;
    const pen = freshPen(this.#canvas, { width, height });
    const ticks = multiples(roundStep((this.#end * tickSpacing) / width), 0, this.#end);
    pen.font = `12px ${getComputedStyle(this.#canvas).fontFamily}`;
    pen.textBaseline = "middle";
    pen.fillStyle = "#e6ebf1";
    for (const tick of ticks) pen.fillRect(Math.round(this.#pageX(tick)), 0, 1, height);
    this.#lanes.forEach((lane, i) => {
      if (this.#tops[i + 1] > scrollTop && this.#tops[i] < scrollTop + height)
        this.#drawLane(pen, lane, this.#tops[i] - scrollTop);
    });
    byId("schedule-axis").replaceChildren(
      ...ticks.map((tick) => {
        const label = element("span", "", numberText(tick, 12));
        label.style.left = `${this.#canvas.offsetLeft + this.#pageX(tick)}px`;
        return label;
      }),
    );
    this.#moveCursor();
  }

  /**
   * @param {Pen} pen
   * @param {Lane} lane
   * @param {number} top
   */
  #drawLane(pen, lane, top) {
    const [padding, leastLabelled] = [5, 28];
    for (const bar of lane.bars) {
      const [x, y] = [this.#pageX(bar.from), top + bar.row * rowHeight + 2];
      const width = Math.max(this.#pageX(bar.to) - x, leastBarWidth);
      pen.fillStyle = pen.strokeStyle = bar.step === this.#failing ? "#dc2626" : lane.colour;
      pen.globalAlpha = width > leastBarWidth ? 0.2 : 1;
      pen.fillRect(x, y, width, rowHeight - 4);
      pen.globalAlpha = 1;
      if (width > leastBarWidth) pen.strokeRect(x + 0.5, y + 0.5, width - 1, rowHeight - 5);
      if (width < leastLabelled) continue;
      pen.save();
      pen.beginPath();
      pen.rect(x, y, width - padding, rowHeight);
      pen.clip();
      pen.fillStyle = "#1f2937";
      pen.fillText(bar.text, x + padding, y + rowHeight / 2 - 1.5);
      pen.restore();
    }
  }
}

/** @param {Bar} bar */
function spanText({ from, to }) {
  return from === to ? `at ${numberText(from)}` : `from ${numberText(from)} to ${numberText(to)}`;
}
