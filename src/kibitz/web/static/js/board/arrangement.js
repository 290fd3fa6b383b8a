// Sharing the room among several boards.

import { boardsIn } from "./board.js";
import { isCompact } from "./compact.js";
import { drawingOf } from "./drawing.js";

/** @typedef {import("../scene/context.js").SceneContext} SceneContext */

const COMPACT_SHARE = 0.22; // of the height, for all the compact boards together
const COMPACT_SCALE = 0.32; // pixels for each unit, at most
const CAPTION = 22; // pixels

/** @type {(context: SceneContext, compact?: boolean) => import("./geometry.js").Box[]} */
const boxesOf = ({ viewpoint, parts }, compact = false) =>
  boardsIn(parts)
    .filter((part) => isCompact(part) === compact)
    .map((part) => drawingOf(viewpoint, part).geometry.box);

/**
 * How many pixels tall each compact board is, with its caption.
 * @type {(context: SceneContext, width: number, height: number) => number[]}
 */
const compactHeights = (context, width, height) =>
  boxesOf(context, true).map((box, _, all) => {
    const natural = box.height * Math.min(width / box.width, COMPACT_SCALE);
    return CAPTION + Math.min(natural, (height * COMPACT_SHARE) / all.length);
  });

/**
 * Put the boards in as many columns as makes the smallest cells largest. Compact ones go below.
 * @param {HTMLElement} scene
 * @param {SceneContext} context
 */
export function arrangeBoards(scene, context) {
  const holder = scene.querySelector(".boards");
  if (!(holder instanceof HTMLElement)) return;
  const boxes = boxesOf(context);
  const strips = compactHeights(context, holder.clientWidth, holder.clientHeight);
  const [width, height] = [holder.clientWidth, holder.clientHeight - sum(strips)];
  const ways = boxes.map((_, at) => {
    const columns = at + 1;
    const rows = Array.from({ length: Math.ceil(boxes.length / columns) }, (_, row) =>
      boxes.slice(row * columns, (row + 1) * columns),
    );
    const widths = rows[0].map((_, column) =>
      Math.max(...rows.map((row) => row[column]?.width ?? 0)),
    );
    const heights = rows.map((row) => Math.max(...row.map((box) => box.height)));
    return { widths, heights, scale: Math.min(width / sum(widths), height / sum(heights)) };
  });
  const { widths, heights } = ways.reduce((best, way) => (way.scale > best.scale ? way : best));
  const tracks = (/** @type {number[]} */ sizes) =>
    sizes.map((size) => `minmax(0, ${size}fr)`).join(" ");
  const below = strips.map((size) => `${size}px`).join(" ");
  holder.style.gridTemplate = `${tracks(heights)} ${below} / ${tracks(widths)}`;
}

/**
 * How many pixels tall the boards would be, one above another, if they had this width.
 * @type {(context: SceneContext, width: number) => number}
 */
export function naturalHeight(context, width) {
  const boxes = boxesOf(context);
  const scale = width / Math.max(...boxes.map((box) => box.width));
  return (
    scale * sum(boxes.map((box) => box.height)) + sum(compactHeights(context, width, innerHeight))
  );
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
