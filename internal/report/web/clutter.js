/** @import { BoxedRegion } from "#regions" */
/** @import { Box, Route } from "./types.js" */
/** @import { View } from "#view" */
import { clamp } from "#numbers";
import { meets } from "#view";

const cell = 6;

/** A coarse grid of how much a label would hide at each place of the page. */
export class Clutter {
  #columns;
  #rows;
  #weights;

  /**
   * @param {View} view
   * @param {Route[]} routes
   * @param {BoxedRegion[]} regions
   */
  constructor(view, routes, regions) {
    this.#columns = Math.ceil(view.width / cell);
    this.#rows = Math.ceil(view.height / cell);
    this.#weights = new Uint8Array(this.#columns * this.#rows);
    const sight = view.box();
    for (const { box } of regions.filter((region) => meets(region.box, sight))) {
      const onPage = {
        minX: view.pageX(box.minX),
        minY: view.pageY(box.maxY),
        maxX: view.pageX(box.maxX),
        maxY: view.pageY(box.minY),
      };
      // A label hides little of a large region.
      if (onPage.maxX - onPage.minX < 150) for (const i of this.#cells(onPage)) this.#weights[i] = 1;
    }
    for (const route of routes) this.#addRoute(view, route);
  }

  /** @param {Box} box in pixels */
  under(box) {
    let sum = 0;
    for (const i of this.#cells(box)) sum += this.#weights[i];
    return sum;
  }

  /**
   * @param {View} view
   * @param {Route} route
   */
  #addRoute(view, { x, y }) {
    const [weight, mostSamples] = [5, 1000];
    for (let i = 1; i < x.length; i++) {
      const [from, to] = [view.onPage({ x: x[i - 1], y: y[i - 1] }), view.onPage({ x: x[i], y: y[i] })];
      if (Math.max(from.x, to.x) < 0 || Math.min(from.x, to.x) > view.width) continue;
      if (Math.max(from.y, to.y) < 0 || Math.min(from.y, to.y) > view.height) continue;
      const samples = Math.min(Math.hypot(to.x - from.x, to.y - from.y) / cell, mostSamples);
      for (let k = 0; k < samples; k++) {
        const column = Math.floor((from.x + ((to.x - from.x) * k) / samples) / cell);
        const row = Math.floor((from.y + ((to.y - from.y) * k) / samples) / cell);
        if (column >= 0 && column < this.#columns && row >= 0 && row < this.#rows)
          this.#weights[row * this.#columns + column] = weight;
      }
    }
  }

  /** @param {Box} box */
  *#cells({ minX, minY, maxX, maxY }) {
    const [left, right] = [minX, maxX].map((x) => clamp(Math.floor(x / cell), 0, this.#columns - 1));
    const [top, bottom] = [minY, maxY].map((y) => clamp(Math.floor(y / cell), 0, this.#rows - 1));
    for (let row = top; row <= bottom; row++)
      for (let column = left; column <= right; column++) yield row * this.#columns + column;
  }
}
