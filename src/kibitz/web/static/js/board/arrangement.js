// Sharing the room among several boards.

import { boardsIn } from "./board.js";
import { drawingOf } from "./drawing.js";

/** @typedef {import("../scene/context.js").SceneContext} SceneContext */

/** @param {SceneContext} context */
const boxesOf = ({ viewpoint, parts }) =>
  boardsIn(parts).map((part) => drawingOf(viewpoint, part).geometry.box);

/**
 * Put the boards in as many columns as makes the smallest cells largest.
 * @param {HTMLElement} scene
 * @param {SceneContext} context
 */
export function arrangeBoards(scene, context) {
  const holder = scene.querySelector(".boards");
  if (!(holder instanceof HTMLElement)) return;
  const boxes = boxesOf(context);
  const [width, height] = [holder.clientWidth, holder.clientHeight];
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
  holder.style.gridTemplate = `${tracks(heights)} / ${tracks(widths)}`;
}

/**
 * How many pixels tall the boards would be, one above another, if they had this width.
 * @type {(context: SceneContext, width: number) => number}
 */
export function naturalHeight(context, width) {
  const boxes = boxesOf(context);
  return (width * sum(boxes.map((box) => box.height))) / Math.max(...boxes.map((box) => box.width));
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
