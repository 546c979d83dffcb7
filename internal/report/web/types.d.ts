// The page's data, as page.go, briefing.go, tracks.go, bodies.go and gantt.go write it. A position counts steps: step n runs
// from n-1 to n. A track is a rising list of positions, `at`, with values that straight lines join.

export interface Report {
  /** Set if north is up, and the coordinates mean nothing to the reader. */
  onEarth: boolean;
  /** The spacing of the lanes of a survey, or 0 if it is not known. */
  swath: number;
  /** The unit of length, or "". */
  unit: string;
  /** It means nothing if the plan fails. */
  cost: number;
  maximize: boolean;
  failure: Failure | null;
  steps: string[];
  /** The number of steps up to and including any that fails. */
  replayed: number;
  /** In a timed plan, whose steps are in the order of their starts: 0, each later start, and then the end. */
  times?: number[];
  /** In a timed plan, the route that each step moves as time passes, or -1. */
  movers?: number[];
  /** In a timed plan, the time at which each step starts. */
  starts?: number[];
  /** The Gantt chart, which is empty unless time passes. */
  lanes: Lane[];
  roles: Role[];
  /** The routes' colours, to be used in turn. */
  colours: string[];
  /** In the order of painting. */
  regions: Region[];
  routes: Route[];
  bodies: Body[];
  marks: Mark[];
  charts: Fluents[];
  search: { seconds: number[]; cost: Value[]; bound: Value[] };
}

/** A mission. Its `times` are the clocks at which some vehicle does something, which its `steps` tell of. */
export interface Briefing extends Report {
  /** Set if clocks count seconds. Otherwise they count the metres travelled. */
  hasTimes: boolean;
  /** The seconds from midnight at which clocks start. */
  departure: Value;
  /** One for each route. */
  vehicles: Vehicle[];
}

export interface Vehicle {
  /** The metres travelled at each entry of the route. */
  distances: number[];
  /** Each as a distance, a height, a distance and so on. */
  heights: number[];
  ground: number[];
}

/** Null where there is none. */
export type Value = number | null;

export interface Failure {
  /** 0 for the initial state, and one past the last step for the goal. */
  step: number;
  reason: string;
  cause: { step: number; event: string } | null;
}

/** The steps of one vehicle or object, or else the processes, the events or the timed literals. */
export interface Lane {
  name: string;
  colour: string;
  rows: number;
  bars: Bar[];
}

export interface Bar {
  /** Times, not positions. */
  from: number;
  to: number;
  row: number;
  /** 0 for what is no step. */
  step: number;
  text: string;
}

export interface Role {
  name: string;
  fill: string;
  opacity: number;
  stroke: string;
  width: number;
  dash: number[];
  /** Empty if the regions are not named. */
  textColour: string;
}

export interface Region {
  name: string;
  /** Indexes Report.roles. */
  role: number;
  /** The outline and then the holes, each as x, y, x, y and so on. */
  rings?: number[][];
  disc?: [x: number, y: number, radius: number];
}

export interface Route {
  name: string;
  at: number[];
  x: number[];
  y: number[];
  /** In a survey, 1 at each entry that a transit leads to, and 0 where a lane does. */
  transits?: number[];
}

/** A shape about its own origin, with the track of its pose. Its role means nothing. */
export interface Body extends Region, Route {
  /** Gives it its colour. */
  route: number;
  heading: number[];
  /** Poses at even intervals of its way, each as x, y and the heading. */
  outlines: number[][];
  /** The least x and y that it covers, and then the greatest. */
  box: number[];
}

export interface Mark extends Point {
  kind: "action" | "event" | "failure" | "visit" | "recharge" | "end";
  /** In a mission, the number of the visit. */
  step: number;
  /** In a mission, when it is reached; 0 if left out. */
  clock?: number;
  text: string;
  /** Indexes Report.routes, unless the mark is of an event or a failure. */
  route: number;
}

/** The fluents of one function that change. */
export interface Fluents {
  name: string;
  /** Set if the map shows them already. */
  coordinate: boolean;
  /** `route` indexes Report.routes, or is -1. */
  lines: { name: string; route: number; at: number[]; values: Value[] }[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
}

export type Pen = CanvasRenderingContext2D;
