/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
/** @import { Line } from "#plot" */
/** @import { Fluents, Report, Value } from "./types.js" */
import { byId, element, swatch } from "#dom";
import { numberText, valueAt } from "#numbers";
import { Plot } from "#plot";

/**
 * Adds a chart for each function that changes.
 * @param {Course} course
 * @param {Playhead} playhead
 */
export function showFluents(course, playhead) {
  const { charts } = course.report;
  // Coordinates are folded away, since the map shows them, unless there is nothing else.
  const folds = charts.some((chart) => !chart.coordinate);
  byId("fluents").hidden = charts.length === 0;
  for (const chart of charts) {
    const isFolded = folds && chart.coordinate;
    if (isFolded) byId("coordinates").hidden = false;
    byId(isFolded ? "coordinate-charts" : "fluent-charts").append(fluentChart(chart, course, playhead));
  }
  playhead.watch(() => {
    byId("now-changes").textContent = playhead.isPlaying ? "" : changesText(charts, playhead.position);
  });
}

/**
 * Returns the value before the current step, if that reads differently, and the value at a position.
 * @param {{at: number[], values: Value[]}} line
 * @param {number} position
 */
function readingOf({ at, values }, position) {
  const [before, now] = [Math.max(Math.ceil(position) - 1, 0), position].map((p) => valueAt(at, values, p));
  // A small change to a large value takes more digits to show.
  const digits = [5, 8, 11].find((count) => before !== now && numberText(before, count) !== numberText(now, count));
  return digits ? [numberText(before, digits), numberText(now, digits)] : [numberText(now, 5)];
}

/**
 * Tells what the current step has changed.
 * @param {Fluents[]} charts
 * @param {number} position
 */
function changesText(charts, position) {
  const mostShown = 8;
  const changes = charts
    .toSorted((a, b) => Number(a.coordinate) - Number(b.coordinate))
    .flatMap(({ name, lines }) =>
      lines.map((line) => ({ name: `${name} ${line.name}`.trim(), reading: readingOf(line, position) })),
    )
    .filter(({ reading }) => reading.length > 1)
    .map(({ name, reading }) => `${name}: ${reading.join("\u00a0→\u00a0")}`);
  if (changes.length > mostShown) changes.splice(mostShown, Infinity, `and ${changes.length - mostShown} more`);
  return changes.join(" · ");
}

/**
 * A chart holds as many lines as there are colours, and offers a choice if there are more.
 * @param {Fluents} fluents
 * @param {Course} course
 * @param {Playhead} playhead
 */
function fluentChart({ name, lines }, course, playhead) {
  const perPage = course.report.colours.length;
  const axis = {
    name: course.isTimed ? "time" : "step",
    end: course.clock[course.end],
    leastStep: course.isTimed ? 0 : 1,
  };
  const plot = new Plot(`${name} by ${axis.name}`, axis);
  const [caption, key] = [element("figcaption", "", element("h3", "", name)), element("ul", "key")];
  const hasRoutes = lines.every((line) => line.route >= 0);
  /** @type {{at: number[], values: Value[], reading: HTMLElement}[]} */
  let shown = [];

  const read = () => {
    plot.moveCursor(course.clockAt(playhead.position));
    for (const { at, values, reading } of shown) reading.textContent = readingOf({ at, values }, playhead.position).join(" → ");
  };
  /** @param {number} first */
  const showFrom = (first) => {
    const page = lines.slice(first, first + perPage).map((line, i) => ({
      ...line,
      colour: course.colour(hasRoutes ? line.route : i),
      x: course.isTimed ? line.at.map((position) => course.clockAt(position)) : line.at,
      y: line.values,
      reading: element("b", ""),
    }));
    plot.show(page);
    key.replaceChildren(...page.map((line) => keyEntry(line, line.reading)));
    shown = page;
    read();
  };

  if (lines.length > perPage) {
    const choice = element("select", "");
    choice.autocomplete = "off";
    choice.ariaLabel = `Lines of ${name} to show`;
    for (let first = 0; first < lines.length; first += perPage) {
      choice.add(new Option(`${first + 1}–${Math.min(first + perPage, lines.length)} of ${lines.length}`, String(first)));
    }
    choice.addEventListener("change", () => showFrom(Number(choice.value)));
    caption.append(choice);
  }
  showFrom(0);
  plot.onSeek((clock) => playhead.seek(course.positionAt(clock)));
  playhead.watch(read);
  return element("figure", "chart card", caption, plot.element, key);
}

/**
 * @param {Line} line
 * @param {HTMLElement} reading
 */
function keyEntry({ name, colour }, reading) {
  return element("li", "", swatch(colour), name, reading);
}

/**
 * Charts the best cost and the bound over the search.
 * @param {Report} report
 */
export function showSearch({ search, maximize, colours }) {
  const end = search.seconds.at(-1);
  if (end === undefined) return;
  const [unit, perSecond] = end < 1 ? ["milliseconds", 1000] : ["seconds", 1];
  /** @type {(name: string, colour: string, values: Value[]) => Line} */
  const staircase = (name, colour, values) => ({
    name,
    colour,
    x: search.seconds.flatMap((second) => [second * perSecond, second * perSecond]),
    y: values.flatMap((value, i) => [values[i - 1] ?? null, value]),
  });
  const lines = [staircase("best plan", colours[0], search.cost)];
  if (search.bound.at(-1) !== null) lines.unshift(staircase("proved bound", "#2f9563", search.bound));
  const title = `${maximize ? "Value" : "Cost"}${lines.length > 1 ? " and bound" : ""}`;
  const plot = new Plot(`${title} over the search`, {
    name: unit,
    end: end * perSecond,
    leastStep: 0,
  });
  plot.show(lines);
  const entries = lines.toReversed().map((line) => keyEntry(line, element("b", "", numberText(line.y.at(-1) ?? null, 7))));
  const caption = element("figcaption", "", element("h3", "", title));
  byId("search").hidden = false;
  byId("search-charts").append(element("figure", "chart card", caption, plot.element, element("ul", "key", ...entries)));
}
