/** @import { Box, Point } from "./types.js" */
import { clamp, roundStep } from "#numbers";

/** @returns {Box} */
export function emptyBox() {
  return { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
export function include(box, x, y, radius = 0) {
  box.minX = Math.min(box.minX, x - radius);
  box.minY = Math.min(box.minY, y - radius);
  box.maxX = Math.max(box.maxX, x + radius);
  box.maxY = Math.max(box.maxY, y + radius);
  return box;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function meets(a, b) {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;
}

/** @param {Box} box */
export function centreOf(box) {
  return { x: box.minX / 2 + box.maxX / 2, y: box.minY / 2 + box.maxY / 2 };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** A window on the map, with y upward. It never changes. */
export class View {
  /**
   * @param {Point} centre on the map
   * @param {number} scale in pixels to a unit
   * @param {{width: number, height: number}} size in pixels
   */
  constructor(centre, scale, { width, height }) {
    this.centre = centre;
    this.scale = scale;
    this.width = width;
    this.height = height;
  }

  /**
   * @param {Box} box
   * @param {{width: number, height: number}} size
   */
  static fitting(box, size) {
    const centre = centreOf(box);
    const [reachX, reachY] = [box.maxX - centre.x, box.maxY - centre.y];
    const share = 0.44;
    const scale = Math.min((share * size.width) / reachX, (share * size.height) / reachY);
    return new View(centre, Number.isFinite(scale) && scale > 0 ? scale : 100, size);
  }

  /** @param {number} x */
  pageX(x) {
    return this.width / 2 + (x - this.centre.x) * this.scale;
  }

  /** @param {number} y */
  pageY(y) {
    return this.height / 2 - (y - this.centre.y) * this.scale;
  }

  /** @param {Point} place */
  onPage({ x, y }) {
    return { x: this.pageX(x), y: this.pageY(y) };
  }

  /** @param {Point} pixel */
  onMap({ x, y }) {
    return {
      x: this.centre.x + (x - this.width / 2) / this.scale,
      y: this.centre.y - (y - this.height / 2) / this.scale,
    };
  }

  /** Returns the part of the map in sight, with a margin in pixels. */
  box(margin = 0) {
    const low = this.onMap({ x: -margin, y: this.height + margin });
    const high = this.onMap({ x: this.width + margin, y: -margin });
    return { minX: low.x, minY: low.y, maxX: high.x, maxY: high.y };
  }

  /** @param {Point} place */
  shows(place, margin = 0) {
    const [x, y] = [this.pageX(place.x), this.pageY(place.y)];
    return x >= -margin && x <= this.width + margin && y >= -margin && y <= this.height + margin;
  }

  /** The side of a square of the grid, which is also the length of the scale bar. */
  gridStep() {
    return roundStep(64 / this.scale);
  }

  /**
   * Moves the map by a number of pixels.
   * @param {number} right
   * @param {number} down
   */
  panned(right, down) {
    return new View(this.onMap({ x: this.width / 2 - right, y: this.height / 2 - down }), this.scale, this);
  }

  /**
   * Zooms about a pixel, within reach of the scale at which the whole map fits.
   * @param {number} factor
   * @param {Point} pixel
   * @param {number} wholeScale
   */
  zoomed(factor, pixel, wholeScale) {
    const scale = clamp(this.scale * factor, Math.min(wholeScale / 4, this.scale), Math.max(wholeScale * 1e5, this.scale));
    return new View(this.onMap(pixel), scale, this).panned(pixel.x - this.width / 2, pixel.y - this.height / 2);
  }
}
