/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
/** @import { Box, Point } from "./types.js" */
import { byId, oncePerFrame, onKeys } from "#dom";
import { watchGestures } from "#gestures";
import { Layers } from "#layers";
import { clamp, lengthText } from "#numbers";
import { pick } from "#pick";
import { onLayout } from "#print";
import { boxRegions } from "#regions";
import { emptyBox, include, View } from "#view";

/** The map, and the ways in which the reader moves it. */
export class MapPanel {
  #frame = byId("map");
  #course;
  #playhead;
  #regions;
  #layers;
  #wholeBox;
  /** What the map opens on: everything or, where the routes would be lost in that, the routes. */
  #homeBox;
  #view;
  /** @type {Box | null} The box that is fitted, until the reader moves the map. */
  #fitted;
  /** @type {Point | null} Where the vehicle of the current step was last. */
  #followed = null;
  #redraw = oncePerFrame(() => this.#draw());

  /**
   * @param {Course} course
   * @param {Playhead} playhead
   */
  constructor(course, playhead) {
    const { regions, routes, bodies } = course.report;
    this.#course = course;
    this.#playhead = playhead;
    this.#regions = boxRegions(regions);
    this.#layers = new Layers(course, this.#regions);

    const routeBox = emptyBox();
    for (const { x, y } of routes) for (let i = 0; i < x.length; i++) include(routeBox, x[i], y[i]);
    for (const { box } of bodies) include(include(routeBox, box[0], box[1]), box[2], box[3]);
    this.#wholeBox = { ...routeBox };
    for (const { box } of this.#regions) include(include(this.#wholeBox, box.minX, box.minY), box.maxX, box.maxY);
    const isLost = course.distance > 0 && View.fitting(routeBox, this.#size()).scale > 3 * this.#wholeScale();
    this.#fitted = this.#homeBox = isLost ? routeBox : this.#wholeBox;
    this.#view = View.fitting(this.#homeBox, this.#size());

    this.#listen();
    playhead.watch((chosen) => {
      this.#follow(chosen);
      this.#redraw();
    });
  }

  /**
   * Brings a place into the middle, and near enough to see.
   * @param {Point} place
   */
  focusOn(place) {
    const scale = Math.max(this.#view.scale, this.#wholeScale() * Math.max(1, Math.sqrt(this.#regions.length) / 8));
    this.#move(new View(place, scale, this.#view));
  }

  #size() {
    return { width: this.#frame.clientWidth, height: this.#frame.clientHeight };
  }

  #wholeScale() {
    return View.fitting(this.#wholeBox, this.#size()).scale;
  }

  #listen() {
    const stride = 80;
    /** @type {(right: number, down: number) => void} */
    const pan = (right, down) => this.#move(this.#view.panned(right, down));
    /** @type {(factor: number, about?: Point) => void} */
    const zoom = (factor, about = { x: this.#view.width / 2, y: this.#view.height / 2 }) =>
      this.#move(this.#view.zoomed(factor, about, this.#wholeScale()));
    const [zoomIn, zoomOut] = [() => zoom(2), () => zoom(0.5)];
    const fit = () => {
      this.#fitted = this.#fitted === this.#homeBox ? this.#wholeBox : this.#homeBox;
      this.#resize();
    };
    watchGestures(this.#frame, {
      pan,
      zoom,
      tap: (at) => this.#tap(at),
      hover: (at) => this.#describe(at),
    });
    onKeys(this.#frame, {
      ArrowLeft: () => pan(stride, 0),
      ArrowRight: () => pan(-stride, 0),
      ArrowUp: () => pan(0, stride),
      ArrowDown: () => pan(0, -stride),
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
      0: fit,
      " ": () => this.#playhead.toggle(),
    });
    byId("zoom-in").addEventListener("click", zoomIn);
    byId("zoom-out").addEventListener("click", zoomOut);
    byId("zoom-fit").addEventListener("click", fit);
    onLayout(this.#frame, () => this.#resize());
  }

  #resize() {
    const size = this.#size();
    this.#view = this.#fitted ? View.fitting(this.#fitted, size) : new View(this.#view.centre, this.#view.scale, size);
    this.#draw();
  }

  /** @param {View} view */
  #move(view) {
    this.#view = view;
    this.#fitted = null;
    this.#describe(null);
    this.#redraw();
  }

  /**
   * Brings the vehicle of a chosen step into sight. Playback keeps it there unless the reader looks away.
   * @param {boolean} chosen
   */
  #follow(chosen) {
    const { step, position } = this.#playhead;
    const route = this.#course.routeOf[step];
    const place = route < 0 ? null : this.#course.placeAt(route, position);
    if (!place) return;
    const wasInSight = this.#followed !== null && this.#view.shows(this.#followed);
    this.#followed = place;
    if (!this.#view.shows(place) && (chosen || (this.#playhead.isPlaying && wasInSight))) {
      this.#move(new View(place, this.#view.scale, this.#view));
    }
  }

  /** @param {Point} pixel */
  #tap(pixel) {
    const position = this.#describe(pixel)?.position;
    if (position !== undefined) this.#playhead.seek(position);
  }

  /**
   * Names what is at a pixel, and returns it.
   * @param {Point | null} pixel
   */
  #describe(pixel) {
    const [view, tip, reach] = [this.#view, byId("tip"), 10];
    const found = pixel && pick(this.#course, this.#regions, view.onMap(pixel), reach / view.scale);
    tip.hidden = !found;
    if (!pixel || !found) return null;
    tip.textContent = found.text;
    tip.style.translate = `${clamp(pixel.x + 12, 0, view.width - tip.offsetWidth)}px ${Math.max(pixel.y - 8 - tip.offsetHeight, 0)}px`;
    return found;
  }

  #draw() {
    const [view, bar] = [this.#view, byId("scale")];
    this.#layers.show(view, this.#playhead.position);
    bar.style.width = `${view.gridStep() * view.scale}px`;
    bar.textContent = lengthText(view.gridStep(), this.#course.report.unit);
  }
}
