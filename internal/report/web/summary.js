/** @import { Course } from "#course" */
/** @import { Failure, Report } from "./types.js" */
import { byId, element } from "#dom";
import { lengthText, numberText, secondsText } from "#numbers";

/**
 * Writes the verdict and the main figures.
 * @param {Course} course
 */
export function showSummary(course) {
  const { report } = course;
  byId("verdict").textContent = report.failure ? "Invalid" : "Valid";
  byId("verdict").classList.toggle("invalid", report.failure !== null);
  for (const [name, value] of figures(course)) {
    byId("figures").append(element("div", "", element("dt", "", name), element("dd", "", value)));
  }
  if (report.failure) showFailure(report, report.failure);
}

/** @param {Course} course */
function* figures(course) {
  const { failure, cost, maximize, steps, search, unit } = course.report;
  const bound = search.bound.at(-1) ?? null;
  if (!failure) yield [maximize ? "Value" : "Cost", numberText(cost, 7)];
  if (!failure && bound !== null) {
    const gap = cost === bound ? 0 : Math.abs(cost - bound) / Math.max(Math.abs(cost), Math.abs(bound));
    yield ["Proved within", `${numberText(Math.ceil(gap * 1e4) / 100)}%`];
  }
  yield ["Steps", numberText(steps.length)];
  if (course.distance > 0) yield [failure ? "Distance replayed" : "Distance", lengthText(course.distance, unit)];
  if (course.isTimed && !failure) yield ["Duration", numberText(course.clock[course.end])];
  if (search.seconds.length > 0) yield ["Search time", secondsText(search.seconds[search.seconds.length - 1])];
}

/**
 * @param {Report} report
 * @param {Failure} failure
 */
function showFailure({ steps, times }, { step, reason, cause }) {
  /** @param {number} number */
  const when = (number) => (number === 0 ? (times ? "before any step" : "in the initial state") : `in step ${number}`);
  byId("failure").hidden = false;
  let title = `The plan fails ${step > steps.length ? "at its end" : when(step)}`;
  if (steps[step - 1]) title += `, (${steps[step - 1]})`;
  byId("failure-title").textContent = title;
  byId("failure-reason").textContent = `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
  byId("failure-cause").textContent = cause ? `The cause is the event ${cause.event}, which fired ${when(cause.step)}.` : "";
}
