/** @import { Box, Pen, Point, Region, Role } from "./types.js" */
/** @import { View } from "#view" */
import { emptyBox, include, meets } from "#view";

/** @typedef {Region & {box: Box}} BoxedRegion */

/**
 * @param {Region[]} regions
 * @returns {BoxedRegion[]}
 */
export function boxRegions(regions) {
  return regions.map((region) => {
    const box = emptyBox();
    if (region.disc) include(box, ...region.disc);
    const outline = region.rings?.[0] ?? [];
    for (let i = 0; i < outline.length; i += 2) include(box, outline[i], outline[i + 1]);
    return { ...region, box };
  });
}

/**
 * @param {BoxedRegion} region
 * @param {Point} place
 */
export function contains({ box, disc, rings }, { x, y }) {
  if (x < box.minX || x > box.maxX || y < box.minY || y > box.maxY) return false;
  if (disc) return Math.hypot(x - disc[0], y - disc[1]) <= disc[2];
  let inside = false;
  for (const ring of rings ?? []) {
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      const share = (y - ring[i + 1]) / (ring[j + 1] - ring[i + 1]);
      if (ring[i + 1] > y !== ring[j + 1] > y && x < ring[i] + share * (ring[j] - ring[i])) inside = !inside;
    }
  }
  return inside;
}

/**
 * @param {Pen} pen
 * @param {Role} role
 */
export function useRole(pen, role) {
  pen.fillStyle =
    role.fill +
    Math.round(role.opacity * 255)
      .toString(16)
      .padStart(2, "0");
  pen.strokeStyle = role.stroke;
  pen.lineWidth = role.width;
  pen.setLineDash(role.dash[0] > 0 ? role.dash : []);
}

/**
 * Paints the regions in sight, and returns the number of corners that this took.
 * @param {Pen} pen
 * @param {View} view
 * @param {BoxedRegion[]} regions
 * @param {Role[]} roles
 */
export function paintRegions(pen, view, regions, roles) {
  const [sight, speck] = [view.box(2), 3];
  let [corners, role] = [0, -1];
  for (const region of regions) {
    const { box } = region;
    if (!meets(box, sight)) continue;
    if (region.role !== role) useRole(pen, roles[region.role]);
    role = region.role;
    const [width, height] = [(box.maxX - box.minX) * view.scale, (box.maxY - box.minY) * view.scale];
    if (width < speck && height < speck) {
      pen.strokeRect(view.pageX(box.minX), view.pageY(box.maxY), Math.max(width, 0.5), Math.max(height, 0.5));
      corners++;
      continue;
    }
    pen.beginPath();
    corners += outline(pen, view, region);
    pen.fill("evenodd");
    pen.stroke();
  }
  pen.setLineDash([]);
  return corners;
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {Region} region
 */
export function outline(pen, view, { disc, rings }) {
  if (disc) {
    pen.arc(view.pageX(disc[0]), view.pageY(disc[1]), disc[2] * view.scale, 0, 2 * Math.PI);
    return 8;
  }
  let corners = 0;
  for (const ring of rings ?? []) {
    let [lastX, lastY] = [view.pageX(ring[0]), view.pageY(ring[1])];
    pen.moveTo(lastX, lastY);
    for (let i = 2; i < ring.length; i += 2) {
      const [x, y] = [view.pageX(ring[i]), view.pageY(ring[i + 1])];
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < 0.7) continue;
      pen.lineTo(x, y);
      [lastX, lastY] = [x, y];
      corners++;
    }
    pen.closePath();
  }
  return corners;
}
