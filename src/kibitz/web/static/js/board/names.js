// The names on a board: its coordinates, or its places' names. They keep a size that can be read,
// so they are laid out afresh for each scale, and those that have no room wait for a closer one.

import { h } from "../dom.js";
import { attributeLine, shortAttributes } from "./facts.js";
import { coordinatesOf, PITCH, rounded } from "./geometry.js";

/** @typedef {import("./geometry.js").Geometry} Geometry */
/** @typedef {import("./geometry.js").Site} Site */
/** @typedef {{tags: Content, isCrowded: boolean}} Names */

const [SMALLEST, LARGEST] = [9, 14]; // pixels
const LINES = [12, 6]; // A name is tried in lines of so many letters.
const [LONGEST, LEADING] = [11, 1.05]; // ems
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/**
 * A text as a few short lines. What is left over is cut off.
 * @type {(text: string, letters: number, most: number, longest: number) => string[]}
 */
export function wrapped(text, letters, most, longest) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/(?<=[\s-])/)) {
    const joined = `${lines.at(-1)}${word}`;
    if (lines.length && joined.trimEnd().length <= letters) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  const kept = [...lines.slice(0, most - 1), lines.slice(most - 1).join("")];
  return kept
    .map((line) => [...line.trim()])
    .filter((line) => line.length)
    .map((line) => (line.length > longest ? [...line.slice(0, longest - 1), "…"] : line).join(""));
}

/**
 * @param {import("./drawing.js").Drawing} drawing
 * @param {number} scale pixels for each unit
 * @returns {Names}
 */
export function drawNames({ geometry, part }, scale) {
  const labels = shortAttributes(part.board);
  const lineOf = (/** @type {Site} */ { name }) => attributeLine(part.board, labels, name);
  const { tags, isCrowded } = drawCellNames(geometry, part, scale, lineOf);
  const font = rounded(Math.max(SMALLEST / scale, 20));
  const written = (labels.length && !geometry.hasNames ? [...geometry.cells.values()] : []).map(
    (site) => {
      const line = lineOf(site);
      const fits = line && font < geometry.radius && widthOf(line) * font < 1.9 * geometry.radius;
      const y = rounded(site.y - geometry.radius + font * 0.7);
      return fits && h("text.place-name.attributes", { x: site.x, y, "font-size": font }, line);
    },
  );
  return { tags: [tags, written], isCrowded };
}

/** @type {(geometry: Geometry, part: BoardView, scale: number, lineOf: (site: Site) => string) => Names} */
function drawCellNames(geometry, part, scale, lineOf) {
  const sites = [...geometry.cells.values()];
  const sized = (/** @type {number} */ units) =>
    rounded(Math.min(Math.max(units * scale, SMALLEST), LARGEST) / scale);
  if (geometry.hasAxes)
    return { tags: drawAxes(geometry, Math.min(sized(24), 40)), isCrowded: false };
  if (geometry.hasNames) return drawPlaceNames(geometry, sized(20), scale, lineOf);
  const { isTiled, radius } = geometry;
  const font = sized(isTiled ? 17 : 24);
  if (isTiled && font > 0.6 * radius) return { tags: [], isCrowded: false };
  const tags = sites.map(({ name, x, y }) => {
    const props = { x, "font-size": Math.min(font, radius) };
    // A route's spaces are counted along, so one that is covered has its number at its foot.
    if (Object.hasOwn(part.tokens, name))
      return (
        !isTiled &&
        h("text.place-name", { ...props, x: x + radius * 0.8, y: y + radius * 0.9 }, name)
      );
    const isLow = isTiled || Object.hasOwn(part.terrain, name);
    return h("text.coordinate", { ...props, y: y + (isLow ? radius * 0.56 : 0) }, name);
  });
  return { tags, isCrowded: false };
}

/** @type {(geometry: Geometry, font: number) => Tag[]} */
function drawAxes({ cells, shape, box }, font) {
  /** @type {Map<string, Site>[]} The first cell of each column and of each row. */
  const [columns, rows] = [new Map(), new Map()];
  for (const site of [...cells.values()].toReversed()) {
    const [column, row] = coordinatesOf(site);
    columns.set(column, site);
    rows.set(row, site);
  }
  /** @type {(text: string, x: number, y: number) => Tag} */
  const label = (text, x, y) => h("text.axis", { x, y, "font-size": font }, text);
  const base = box.top + box.height - 19;
  const small = (/** @type {string} */ text) => (text.length > 1 ? Math.min(font, 28) : font);
  return [
    ...[...columns].map(([text, { x }]) => label(text, x, base)),
    ...[...rows].map(([text, { x, y }]) =>
      h(
        "text.axis",
        { x: shape === "hex" ? x - PITCH * 0.7 : box.left + 18, y, "font-size": small(text) },
        text,
      ),
    ),
  ];
}

/**
 * Each name goes on the side of its place where it covers the least, with its attributes below it.
 * @type {(geometry: Geometry, font: number, scale: number, lineOf: (site: Site) => string) => Names}
 */
function drawPlaceNames({ cells, links, radius, box }, font, scale, lineOf) {
  const sites = [...cells.values()];
  // A box is its middle, half its width and half its height.
  const taken = sites.map(({ x, y }) => [x, y, radius * 0.85, radius * 0.85]);
  const onLinks = links.flatMap(([from, to]) =>
    [0.2, 0.35, 0.5, 0.65, 0.8].map((t) => [
      from.x + t * (to.x - from.x),
      from.y + t * (to.y - from.y),
      3,
      3,
    ]),
  );
  const isRoomy = scale * PITCH > 110; // There is no closer view to wait for.
  let isCrowded = false;
  const tags = sites.map((site) => {
    const reach = radius + LONGEST * font;
    const isNear = (/** @type {number[]} */ [x, y, wide, high]) =>
      Math.abs(x - site.x) < reach + wide && Math.abs(y - site.y) < reach + high;
    const [boxes, points] = [taken.filter(isNear), onLinks.filter(isNear)];
    const extras = lineOf(site) ? [lineOf(site), ""] : [""];
    const forms = extras.flatMap((extra) => LINES.map((letters) => ({ extra, letters })));
    const choices = forms.flatMap(({ extra, letters }, form) => {
      const lines = [...wrapped(site.name, letters, 3, LINES[0] + 5), ...(extra ? [extra] : [])];
      // Attributes are left out only if there is no room for them.
      const narrowing = form < LINES.length ? form : form + 50;
      const across = (Math.max(...lines.map(widthOf)) + 0.4) * font * 0.5;
      const down = lines.length * font * LEADING * 0.5;
      return SIDES.map(([right, below], order) => {
        const gap = (radius + 7) * (right && below ? 0.72 : 1);
        const wanted = site.x + right * (gap + across);
        const x = Math.min(Math.max(wanted, box.left + across), box.left + box.width - across);
        const y = site.y + below * (gap + down);
        const covers = (/** @type {number[]} */ [u, v, wide, high]) =>
          Math.abs(u - x) < across + wide - 1 && Math.abs(v - y) < down + high - 1;
        const isOutside = y - down < box.top || y + down > box.top + box.height;
        const clashes = boxes.filter(covers).length + Number(isOutside);
        const cost = 100 * clashes + points.filter(covers).length + order * 0.45 + narrowing;
        return { x, y, across, down, lines, extra, clashes, cost };
      });
    });
    const { x, y, across, down, lines, extra, clashes } = choices.reduce((best, one) =>
      one.cost < best.cost ? one : best,
    );
    if (clashes && !isRoomy) return void (isCrowded = true);
    if (extra !== extras[0] && !isRoomy) isCrowded = true;
    taken.push([x, y, across, down]);
    return lines.map((line, at) => {
      const top = y + (at - (lines.length - 1) / 2) * font * LEADING;
      const tag =
        extra && at === lines.length - 1 ? "text.place-name.attributes" : "text.place-name";
      return h(tag, { x: rounded(x), y: rounded(top), "font-size": font }, line);
    });
  });
  return { tags, isCrowded };
}

/** @type {Map<string, number>} */
const widths = new Map();
const pen = document.createElement("canvas").getContext("2d");

/**
 * How wide a line of a board's text is, in ems.
 * @param {string} text
 */
export function widthOf(text) {
  if (pen && !widths.has(text)) {
    pen.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
    widths.set(text, pen.measureText(text).width / 100);
  }
  return widths.get(text) ?? text.length;
}
