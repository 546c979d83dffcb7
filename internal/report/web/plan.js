/** @import { Report } from "./types.js" */
import { showFluents, showSearch } from "#charts";
import { Course } from "#course";
import { byId } from "#dom";
import { Gantt } from "#gantt";
import { showLegend } from "#legend";
import { MapPanel } from "#map";
import { showPlayer } from "#player";
import { Playhead } from "#playhead";
import { StepList } from "#steps";
import { showSummary } from "#summary";

/** @type {Report} */
const report = JSON.parse(byId("data").textContent);
const course = new Course(report);
const playhead = new Playhead(course);
const hasMap = report.regions.length > 0 || report.routes.some((route) => route.at.length > 0);

byId("map-frame").hidden = !hasMap;
byId("stage").classList.toggle("mapless", !hasMap);
byId("stage").classList.toggle("chartless", report.charts.length === 0 && report.search.seconds.length === 0);
showSummary(course);
showPlayer(course, playhead);
showFluents(course, playhead);
showSearch(report);
if (course.isTimed && report.lanes.length > 0) new Gantt(course, playhead);
if (hasMap) showLegend(course);
const map = hasMap ? new MapPanel(course, playhead) : null;
new StepList(course, playhead);

byId("failure-show").addEventListener("click", () => {
  playhead.choose(course.end);
  const place = report.marks.findLast((mark) => mark.kind === "failure");
  if (place) map?.focusOn(place);
  byId("viewer").scrollIntoView({ block: "nearest" });
});
