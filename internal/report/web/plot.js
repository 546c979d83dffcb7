/** @import { Value } from "./types.js" */
import { element, svgElement } from "#dom";
import { watchScrubbing } from "#gestures";
import { clamp, multiples, numberText, roundStep } from "#numbers";
import { onLayout } from "#print";

/** @typedef {{name: string, colour: string, x: number[], y: Value[], isFilled?: boolean}} Line */
/** @typedef {{name: string, end: number, leastStep: number}} Axis The horizontal axis, which starts at 0. */

const margin = { top: 8, right: 14, bottom: 34 };

/** Lines on a pair of axes, drawn to the size of their element. */
export class Plot {
  element = element("div", "plot drawn");
  #cursor = element("div", "cursor");
  #axis;
  /** @type {Line[]} */
  #lines = [];
  #left = 0;
  #width = 0;
  /** @type {number | null} */
  #cursorAt = null;

  /**
   * @param {string} description
   * @param {Axis} axis
   */
  constructor(description, axis) {
    this.#axis = { ...axis, end: axis.end || 1 };
    Object.assign(this.element, { role: "img", ariaLabel: description });
    onLayout(this.element, () => this.#draw());
  }

  /** @param {Line[]} lines */
  show(lines) {
    this.#lines = lines;
    if (this.#width > 0) this.#draw();
  }

  /** @param {number | null} x */
  moveCursor(x) {
    this.#cursorAt = x;
    this.#cursor.hidden = x === null;
    this.#cursor.style.transform = `translateX(${this.#pageX(x ?? 0)}px)`;
  }

  /**
   * Reports the x at which the reader presses or drags.
   * @param {(x: number) => void} seek
   */
  onSeek(seek) {
    /** @param {MouseEvent} event */
    const report = (event) => {
      const pixels = event.clientX - this.element.getBoundingClientRect().left - this.#left;
      seek(clamp(pixels / this.#width, 0, 1) * this.#axis.end);
    };
    this.element.classList.add("seekable");
    watchScrubbing(this.element, report);
  }

  /** @param {number} x */
  #pageX(x) {
    return this.#left + (x / this.#axis.end) * this.#width;
  }

  #draw() {
    const { clientWidth, clientHeight } = this.element;
    if (clientWidth === 0) return;
    const { low, high, step } = valueRange(this.#lines);
    const floor = clientHeight - margin.bottom;
    /** @param {number} y */
    const pageY = (y) => floor - ((y - low) / (high - low)) * (floor - margin.top);
    const ticks = multiples(step, low, high).map((value) => ({
      y: pageY(value),
      text: numberText(value, 12),
    }));
    this.#left = 10 + 7 * Math.max(1, ...ticks.map((tick) => tick.text.length));
    this.#width = clientWidth - this.#left - margin.right;

    const svg = svgElement("svg", {});
    for (const { y, text } of ticks) {
      svg.append(
        svgElement("path", {
          d: `M${this.#left},${Math.round(y) + 0.5}h${this.#width}`,
          stroke: "#e7ecf2",
        }),
        svgElement("text", { x: this.#left - 8, y: y + 4, "text-anchor": "end" }, text),
      );
    }
    const { name, end, leastStep } = this.#axis;
    for (const x of multiples(Math.max(roundStep((end * 56) / this.#width), leastStep), 0, end)) {
      svg.append(svgElement("text", { x: this.#pageX(x), y: floor + 16, "text-anchor": "middle" }, numberText(x)));
    }
    svg.append(svgElement("text", { x: this.#pageX(end / 2), y: floor + 31, "text-anchor": "middle" }, name));
    for (const line of this.#lines) {
      const d = pathData(line, end, (x) => this.#pageX(x), pageY);
      svg.append(
        svgElement("path", {
          d: line.isFilled ? `${d}V${floor}H${this.#left}z` : d,
          fill: line.isFilled ? `${line.colour}59` : "none",
          stroke: line.colour,
          "stroke-width": line.isFilled ? 0 : 2,
          "stroke-linejoin": "round",
          "stroke-linecap": "round",
        }),
      );
    }
    this.element.replaceChildren(svg, this.#cursor);
    this.moveCursor(this.#cursorAt);
  }
}

/**
 * Returns a range that holds all values and ends on round ones.
 * @param {Line[]} lines
 */
function valueRange(lines) {
  const largest = 1e307; // so that the range's length is finite
  let [low, high] = [Infinity, -Infinity];
  for (const line of lines) {
    for (const y of line.y) {
      if (y === null) continue;
      low = Math.min(low, clamp(y, -largest, largest));
      high = Math.max(high, clamp(y, -largest, largest));
    }
  }
  if (low > high) [low, high] = [0, 1];
  if (high - low <= 1e-7 * Math.abs(high)) {
    const room = Math.abs(high) / 20 || 1;
    [low, high] = [low - room, high + room];
  }
  const step = roundStep((high - low) / 5);
  return {
    low: Math.floor(low / step + 1e-3) * step,
    high: Math.ceil(high / step - 1e-3) * step,
    step,
  };
}

/**
 * Writes a line as an SVG path that holds its last value to the end. Of the points in one column of
 * pixels it keeps the first, the extremes and the last, which look the same as all of them.
 * @param {Line} line
 * @param {number} end
 * @param {(x: number) => number} pageX
 * @param {(y: number) => number} pageY
 */
function pathData({ x, y }, end, pageX, pageY) {
  /** @type {{x: number, first: number, low: number, high: number, last: number}[]} */
  const columns = [];
  y.forEach((value, i) => {
    if (value === null) return;
    const [across, column] = [Math.round(pageX(x[i])), columns.at(-1)];
    if (column?.x !== across)
      columns.push({
        x: across,
        first: value,
        low: value,
        high: value,
        last: value,
      });
    else
      Object.assign(column, {
        low: Math.min(column.low, value),
        high: Math.max(column.high, value),
        last: value,
      });
  });
  /** @param {number} value */
  const down = (value) => clamp(pageY(value), -1e3, 1e3).toFixed(1);
  const parts = columns.map(
    (c) => `${c.x},${down(c.first)}${c.low < c.high ? `V${down(c.low)} ${down(c.high)} ${down(c.last)}` : ""}`,
  );
  return parts.length > 0 ? `M${parts.join("L")}H${pageX(end)}` : "";
}
