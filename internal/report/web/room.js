/** @import { Box } from "./types.js" */
import { meets } from "#view";

const cell = 32;

/** Boxes on the page, sorted into the cells of a grid so that thousands can be searched at each frame. */
export class Room {
  /** @type {Map<number, Box[]>} */
  #cells = new Map();

  /** @param {Box} box */
  add(box) {
    for (const key of keysOf(box)) if (!this.#cells.get(key)?.push(box)) this.#cells.set(key, [box]);
  }

  /**
   * Reports whether a box meets any here that counts.
   * @param {Box} box
   * @param {(other: Box) => boolean} counts
   */
  meets(box, counts = () => true) {
    for (const key of keysOf(box)) if (this.#cells.get(key)?.some((other) => meets(box, other) && counts(other))) return true;
    return false;
  }
}

/** @param {Box} box */
function* keysOf({ minX, minY, maxX, maxY }) {
  for (let row = Math.floor(minY / cell); row <= maxY / cell; row++)
    for (let column = Math.floor(minX / cell); column <= maxX / cell; column++) yield row * 1e4 + column;
}
