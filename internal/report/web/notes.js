// The top layer of the map: the starts, the marks, and as many labels as have room.

/** @import { Course } from "#course" */
/** @import { BoxedRegion } from "#regions" */
/** @import { Box, Mark, Pen, Point } from "./types.js" */
/** @import { View } from "#view" */
import { Clutter } from "#clutter";
import { contains } from "#regions";
import { colours, finish, markSign, startSign, useFont } from "#signs";
import { centreOf, emptyBox, include, meets } from "#view";

/** The pixels of map that each mark in sight needs for a full label, and for a sign of full size. */
const [roomForLabel, roomForSign] = [14000, 1500];

/**
 * Returns the number of marks painted.
 * @param {Pen} pen
 * @param {View} view
 * @param {Course} course
 * @param {BoxedRegion[]} regions
 */
export function paintNotes(pen, view, course, regions) {
  const groups = groupMarks(view, course.report.marks);
  const room = (view.width * view.height) / groups.length;
  /** @type {Box[]} */
  const taken = [
    { minX: view.width - 150, minY: 0, maxX: view.width, maxY: 54 },
    { minX: view.width - 175, minY: view.height - 46, maxX: view.width, maxY: view.height },
  ]; // the buttons and the scale bar
  course.report.routes.forEach(({ x, y }, route) => {
    if (x.length === 0 || !view.shows({ x: x[0], y: y[0] }, 8)) return;
    const at = view.onPage({ x: x[0], y: y[0] });
    startSign(pen, at, course.colour(route));
    taken.push(include(emptyBox(), at.x, at.y, 8));
  });
  for (const { at, marks } of groups.toReversed()) {
    markSign(pen, at, marks[0].kind, course.colour(marks[0].route), room < roomForSign ? 0.45 : 1);
    if (room >= roomForSign) taken.push(include(emptyBox(), at.x, at.y, 6));
  }
  const labelled = groups.filter(({ marks }) => marks[0].kind === "failure" || room >= roomForLabel);
  if (labelled.length > 0) {
    const clutter = new Clutter(view, course.report.routes, regions);
    for (const group of labelled) labelMarks(pen, view, taken, clutter, group);
  }
  if (room >= roomForSign) nameRegions(pen, view, taken, regions, course);
  return groups.length;
}

/**
 * Gathers the marks in sight that fall on one place. A failure comes first, also in its group.
 * @param {View} view
 * @param {Mark[]} marks
 */
function groupMarks(view, marks) {
  const cell = 4;
  /** @type {Map<number, {at: Point, marks: Mark[]}>} */
  const groups = new Map();
  for (const mark of [...marks.filter((m) => m.kind === "failure"), ...marks.filter((m) => m.kind !== "failure")]) {
    if (!view.shows(mark, 8)) continue;
    const at = view.onPage(mark);
    const key = Math.round(at.x / cell) * 1e5 + Math.round(at.y / cell);
    if (!groups.get(key)?.marks.push(mark)) groups.set(key, { at, marks: [mark] });
  }
  return [...groups.values()];
}

/**
 * @param {string} text
 * @param {number} most
 */
function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/**
 * Takes the first of some boxes that is wholly in sight and free.
 * @param {View} view
 * @param {Box[]} taken
 * @param {Box[]} choices
 */
function claim(view, taken, choices) {
  const found = choices.find(
    (box) =>
      box.minX >= 2 &&
      box.minY >= 2 &&
      box.maxX <= view.width - 2 &&
      box.maxY <= view.height - 2 &&
      !taken.some((other) => meets(box, other)),
  );
  if (found) taken.push(found);
  return found;
}

/**
 * @param {Point} centre
 * @param {number} width
 * @param {number} height
 */
function boxRound({ x, y }, width, height) {
  return {
    minX: x - width / 2,
    minY: y - height / 2,
    maxX: x + width / 2,
    maxY: y + height / 2,
  };
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Box[]} taken
 * @param {Clutter} clutter
 * @param {{at: Point, marks: Mark[]}} group
 */
function labelMarks(pen, view, taken, clutter, { at, marks }) {
  const [mark, isFailure] = [marks[0], marks[0].kind === "failure"];
  const more = marks.length > 1 ? `  +${marks.length - 1}` : "";
  const text = isFailure ? mark.text : `${mark.step}  ${shorten(mark.text, 28)}${more}`;
  useFont(pen, 12, isFailure ? 600 : 500);
  const [width, height, gap] = [pen.measureText(text).width + 12, 20, 11];
  const sides = [
    [1, 0],
    [-1, 0],
    [0, -1],
    [0, 1],
    [1, -0.7],
    [1, 0.7],
    [-1, -0.7],
    [-1, 0.7],
  ];
  const choices = sides.map(([right, down]) =>
    boxRound(
      {
        x: at.x + right * (width / 2 + gap),
        y: at.y + down * (height / 2 + gap),
      },
      width,
      height,
    ),
  );
  choices.sort((a, b) => clutter.under(a) - clutter.under(b));
  const box = claim(view, taken, choices) ?? (isFailure && claim(view, [], choices));
  if (!box) return;
  pen.beginPath();
  pen.roundRect(box.minX, box.minY, width, height, 5);
  finish(pen, "#fffffff0", isFailure ? colours.failure : "#c3ccd8", 1);
  pen.fillStyle = {
    action: colours.ink,
    event: colours.event,
    failure: colours.failure,
  }[mark.kind];
  pen.fillText(text, box.minX + 6, box.minY + height / 2 + 0.5);
}

/**
 * Writes each name that fits inside its region.
 * @param {Pen} pen
 * @param {View} view
 * @param {Box[]} taken
 * @param {BoxedRegion[]} regions
 * @param {Course} course
 */
function nameRegions(pen, view, taken, regions, course) {
  const [height, mostLabels] = [12, 300];
  const sight = view.box();
  useFont(pen, 11);
  for (const region of regions) {
    const [role, across] = [course.report.roles[region.role], (region.box.maxX - region.box.minX) * view.scale];
    if (across < 24 || role.name === "fence" || !meets(region.box, sight) || taken.length > mostLabels) continue;
    const name = shorten(region.name, 24);
    const [width, middle] = [pen.measureText(name).width, view.onPage(centreOf(region.box))];
    const choices = [0, 16, -16]
      .map((down) => boxRound({ x: middle.x, y: middle.y + down }, width, height))
      .filter((box) =>
        [box.minX, box.maxX].every((x) => [box.minY, box.maxY].every((y) => contains(region, view.onMap({ x, y })))),
      );
    const box = claim(view, taken, choices);
    pen.fillStyle = role.textColour;
    if (box) pen.fillText(name, box.minX, box.minY + height / 2);
  }
}
