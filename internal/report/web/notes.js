// The top layer of the map: the starts, the marks, and as many numbers and labels as have room.

/** @import { Course } from "#course" */
/** @import { BoxedRegion } from "#regions" */
/** @import { Box, Mark, Pen, Point } from "./types.js" */
/** @import { View } from "#view" */
import { Clutter } from "#clutter";
import { clamp } from "#numbers";
import { contains } from "#regions";
import { Room } from "#room";
import { badgeSign, colours, finish, markSign, startSign, useFont } from "#signs";
import { centreOf, distance, meets } from "#view";

/** @typedef {{at: Point, marks: Mark[], badge?: Box}} Group The marks on one place, and the box round its number. */

/** The pixels of map that each mark in sight needs for a sign of full size. */
const roomForSign = 1500;
/** The pixels within which marks count as one, and those that a sign reaches. */
const [samePlace, signRadius] = [4, 6];
/** Any other mark must be further from a label than its own: by these pixels, or by half the way between the two. */
const rivalMargin = 7;
/** The most of the map that labels may hide. */
const labelledShare = 0.2;

/**
 * Returns the number of marks painted, and those that show their numbers. Numbers have the first choice of room, so
 * that a crowded map keeps those.
 * @param {Pen} pen
 * @param {View} view
 * @param {Course} course
 * @param {BoxedRegion[]} regions
 */
export function paintNotes(pen, view, course, regions) {
  const groups = groupMarks(view, course.report.marks);
  const area = view.width * view.height;
  const page = new Sheet(view);
  course.report.routes.forEach(({ x, y }, route) => {
    if (x.length === 0 || !view.shows({ x: x[0], y: y[0] }, 8)) return;
    const at = view.onPage({ x: x[0], y: y[0] });
    startSign(pen, at, course.colour(route));
    page.take(boxRound(at, 2 * signRadius, 2 * signRadius));
  });
  for (const { at } of groups) page.addSign(at);
  for (const group of groups) group.badge = claimBadge(page, group);
  for (const { at, marks, badge } of groups.toReversed()) {
    const colour = course.colour(marks[0].route);
    if (badge) badgeSign(pen, badge, String(marks[0].step), colour);
    else markSign(pen, at, marks[0].kind, colour, area / groups.length < roomForSign ? 0.45 : 1);
  }
  const clutter = new Clutter(view, groups.length > 0 ? course.report.routes : [], regions);
  let spare = labelledShare * area;
  for (const group of groups) {
    for (const text of textsOf(group)) {
      const hidden = spare > 0 ? label(pen, page, clutter, group, text) : 0;
      spare -= hidden;
      if (hidden > 0) break;
    }
  }
  nameRegions(pen, page, regions, course);
  return { count: groups.length, numbered: groups.filter((group) => group.badge).map((group) => group.marks[0]) };
}

/** What is on the page already. */
class Sheet {
  #signs = new Room();
  #taken = new Room();

  /** @param {View} view */
  constructor(view) {
    const { width, height } = view;
    this.view = view;
    this.#taken.add({ minX: width - 150, minY: 0, maxX: width, maxY: 54 }); // the buttons
    this.#taken.add({ minX: 10, minY: 10, maxX: 26, maxY: 40 }); // the north arrow
    this.#taken.add({ minX: width - 16 - view.gridStep() * view.scale, minY: height - 46, maxX: width, maxY: height - 20 }); // the scale
  }

  /** @param {Point} at */
  addSign(at) {
    this.#signs.add(boxRound(at, 0, 0));
  }

  /**
   * Reports whether a box could be taken for that of another mark than those at an anchor.
   * @param {Box} box
   * @param {Point} anchor
   */
  hasRival(box, anchor, margin = rivalMargin) {
    const own = distance(nearestIn(box, anchor), anchor);
    return this.#signs.meets(grown(box, own + margin), ({ minX: x, minY: y }) => {
      const apart = distance({ x, y }, anchor);
      return apart > samePlace && distance(nearestIn(box, { x, y }), { x, y }) <= own + Math.min(margin, apart / 2);
    });
  }

  /** @param {Box} box */
  #shows(box) {
    return box.minX >= 2 && box.minY >= 2 && box.maxX <= this.view.width - 2 && box.maxY <= this.view.height - 2;
  }

  /**
   * Slides a box sideways until it is on the page.
   * @param {Box} box
   */
  movedIn(box) {
    const right = clamp(0, 3 - box.minX, this.view.width - 3 - box.maxX);
    return { ...box, minX: box.minX + right, maxX: box.maxX + right };
  }

  /** @param {Box} box */
  isFree(box) {
    return this.#shows(box) && !this.#taken.meets(box) && !this.#signs.meets(grown(box, signRadius));
  }

  /** @param {Box} box */
  isTaken(box) {
    return this.#taken.meets(box);
  }

  /** @param {Box} box */
  take(box) {
    this.#taken.add(box);
    return box;
  }
}

/**
 * Gathers the marks in sight that fall on one place. The weightiest come first, also in their groups.
 * @param {View} view
 * @param {Mark[]} marks
 */
function groupMarks(view, marks) {
  /** @type {Map<number, Group>} */
  const groups = new Map();
  /** @param {Mark} mark */
  const weight = ({ kind }) => ["visit", "failure"].indexOf(kind);
  for (const mark of marks.filter((m) => view.shows(m, 8)).sort((a, b) => weight(b) - weight(a))) {
    const at = view.onPage(mark);
    const key = Math.round(at.x / samePlace) * 1e5 + Math.round(at.y / samePlace);
    if (!groups.get(key)?.marks.push(mark)) groups.set(key, { at, marks: [mark] });
  }
  return [...groups.values()];
}

/**
 * Finds room for a number on the mark itself, where it cannot be taken for another's.
 * @param {Sheet} page
 * @param {Group} group
 */
function claimBadge(page, { at, marks: [{ kind, step }] }) {
  const [height, digitWidth] = [15, 6.5];
  const box = boxRound(at, Math.max(height, digitWidth * String(step).length + 6), height);
  return (kind === "action" || kind === "visit") && !page.hasRival(box, at, 0) && !page.isTaken(box) ? page.take(box) : undefined;
}

/**
 * Returns the texts for a group's label, from the fullest to its number alone.
 * @param {Group} group
 */
function textsOf({ marks: [{ kind, step, text }, ...rest], badge }) {
  if (kind === "failure") return [text];
  const number = badge || kind === "recharge" || kind === "end" ? "" : String(step);
  const others = rest.filter((other) => other.kind !== "recharge").length;
  return [[number, text, others > 0 ? `+${others}` : ""].filter(Boolean).join("  "), number].filter(Boolean);
}

/**
 * Writes a label where no other sign is as near to it as its own, and returns the area that it takes.
 * @param {Pen} pen
 * @param {Sheet} page
 * @param {Clutter} clutter
 * @param {Group} group
 * @param {string} text
 */
function label(pen, page, clutter, { at, marks, badge }, text) {
  const [lineHeight, padding, widest] = [15, 5, Math.min(200, page.view.width / 2 - 30)];
  const [mark, isFailure] = [marks[0], marks[0].kind === "failure"];
  const reach = { x: badge ? (badge.maxX - badge.minX) / 2 + 5 : 13, y: 13 };
  // Most marks of a crowded map end here, before any text is measured.
  if (!isFailure && placesRound(at, reach, 1, 1).every((box) => page.hasRival(box, at))) return 0;
  useFont(pen, 12, isFailure ? 600 : 500);
  const lines = wrap(pen, text, widest);
  const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 2 * padding;
  const height = lines.length * lineHeight + padding;
  const rings = [1, 2].map((far) =>
    placesRound(at, { x: far * reach.x, y: far * reach.y }, width, height).map((box) => page.movedIn(box)),
  );
  const clear = rings
    .map((ring) => ring.filter((box) => page.isFree(box) && !page.hasRival(box, at)))
    .find((ring) => ring.length > 0);
  const [box] = (clear ?? (isFailure ? rings[0] : [])).sort((a, b) => clutter.under(a) - clutter.under(b));
  if (!box) return 0;
  page.take(grown(box, 1));
  const edge = nearestIn(box, at);
  const share = Math.min((reach.x - 5) / distance(edge, at), 1);
  pen.beginPath();
  pen.moveTo(at.x + (edge.x - at.x) * share, at.y + (edge.y - at.y) * share);
  pen.lineTo(edge.x, edge.y);
  finish(pen, "#0000", colours.faint, 1);
  pen.beginPath();
  pen.roundRect(box.minX, box.minY, width, height, 4);
  finish(pen, "#fffffff0", isFailure ? colours.failure : "#c3ccd8", 1);
  pen.fillStyle = isFailure ? colours.failure : mark.kind === "event" ? colours.event : colours.ink;
  for (const [i, line] of lines.entries())
    pen.fillText(line, box.minX + padding, box.minY + padding / 2 + (i + 0.5) * lineHeight);
  return width * height;
}

/**
 * Returns boxes of one size at the sides and the corners of a sign, and those above and below moved to either side.
 * @param {Point} at
 * @param {Point} reach how far from the sign's middle they begin
 * @param {number} width
 * @param {number} height
 */
function placesRound(at, reach, width, height) {
  const [right, down, slide] = [width / 2 + reach.x, height / 2 + reach.y, Math.max(width / 2 - signRadius, 0)];
  const offsets = [1, -1].flatMap((side) => [
    { x: side * right, y: 0 },
    ...[0, slide, -slide].map((x) => ({ x, y: side * down })),
    ...[1, -1].map((up) => ({ x: side * (right - 3), y: up * (down - 3) })),
  ]);
  return offsets.map(({ x, y }) => boxRound({ x: at.x + x, y: at.y + y }, width, height));
}

/**
 * Breaks a text into lines of at most a width, between words where it can.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} width
 */
function wrap(pen, text, width) {
  if (pen.measureText(text).width <= width) return [text];
  const lines = [""];
  for (const word of text.split(/(?<= )/)) {
    for (const piece of pen.measureText(word).width > width ? (word.match(/\P{M}\p{M}*/gu) ?? []) : [word]) {
      const last = lines.length - 1;
      if (lines[last] === "" || pen.measureText((lines[last] + piece).trimEnd()).width <= width) lines[last] += piece;
      else lines.push(piece);
    }
  }
  return lines.map((line) => line.trimEnd());
}

/**
 * Writes each name that fits inside its region.
 * @param {Pen} pen
 * @param {Sheet} page
 * @param {BoxedRegion[]} regions
 * @param {Course} course
 */
function nameRegions(pen, page, regions, course) {
  const [height, narrowest, { view }] = [12, 24, page];
  const sight = view.box();
  useFont(pen, 11);
  for (const region of regions) {
    const { textColour } = course.report.roles[region.role];
    if ((region.box.maxX - region.box.minX) * view.scale < narrowest || !textColour || !meets(region.box, sight)) continue;
    const [width, middle] = [pen.measureText(region.name).width, view.onPage(centreOf(region.box))];
    /** @param {Box} box */
    const isInside = (box) =>
      [box.minX, box.maxX].every((x) => [box.minY, box.maxY].every((y) => contains(region, view.onMap({ x, y }))));
    const box = [0, 20, -20]
      .map((down) => boxRound({ x: middle.x, y: middle.y + down }, width, height))
      .find((choice) => page.isFree(choice) && isInside(choice));
    pen.fillStyle = textColour;
    if (box) pen.fillText(region.name, page.take(box).minX, box.minY + height / 2);
  }
}

/**
 * @param {Point} centre
 * @param {number} width
 * @param {number} height
 */
function boxRound({ x, y }, width, height) {
  return { minX: x - width / 2, minY: y - height / 2, maxX: x + width / 2, maxY: y + height / 2 };
}

/**
 * @param {Box} box
 * @param {number} margin
 */
function grown({ minX, minY, maxX, maxY }, margin) {
  return { minX: minX - margin, minY: minY - margin, maxX: maxX + margin, maxY: maxY + margin };
}

/**
 * @param {Box} box
 * @param {Point} place
 */
function nearestIn(box, { x, y }) {
  return { x: clamp(x, box.minX, box.maxX), y: clamp(y, box.minY, box.maxY) };
}
