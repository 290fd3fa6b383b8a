// Chips and dice, drawn. These are pictures only: their numbers are given in text beside them.

import { h } from "../dom.js";

const [COLUMNS, TALLEST] = [3, 6];
// Where the pips of a D6 lie, on a grid of three by three.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * A heap that grows with the amount, and more slowly the larger that is.
 * @param {number} count
 */
export function drawChips(count) {
  const discs = Math.min(Math.floor(1.5 * Math.sqrt(Math.max(count, 0))), COLUMNS * TALLEST);
  const columns = Math.ceil(discs / TALLEST);
  const heap = Array.from({ length: discs }, (_, disc) => {
    const column = Math.floor(disc / TALLEST);
    const x = 22 + 11 * column - 5.5 * (columns - 1);
    const y = 23 + 1.5 * column - 3.3 * (disc % TALLEST);
    return h(
      `g.disc-${column}`,
      { transform: `translate(${x} ${y})` },
      h("path", { d: "M-10 0v3a10 4.5 0 0 0 20 0V0z" }),
      h("path.edge", { d: "M-10 1.5a10 4.5 0 0 0 20 0" }),
      h("ellipse", { rx: 10, ry: 4.5 }),
      h("ellipse.inlay", { rx: 6, ry: 2.5 }),
    );
  });
  const place = h("ellipse.bare", { cx: 22, cy: 25, rx: 10, ry: 4.5 });
  return h("svg.heap", { viewBox: "0 0 44 35", "aria-hidden": true }, discs ? heap : place);
}

/**
 * A face that names a colour is painted, and keeps its word for those who can't tell colours apart.
 * @param {string} face
 */
function drawWordDie(face) {
  const colour = face.replaceAll(" ", "");
  const isColour = /^([a-z]+|#[\da-f]{6})$/i.test(colour) && isPaint(colour);
  const isSymbol = /^(.|[^\p{L}\p{N}]{2})$/u.test(face);
  return h(
    "span.die.worded",
    {
      "aria-hidden": true,
      class: { painted: isColour, symbol: isSymbol },
      style: { "--paint": isColour ? colour : null },
    },
    !(isColour && face.startsWith("#")) && h("span", {}, face),
  );
}

/** Words such as `field`, `mark` and `inherit` are also colours to CSS, but not to a player. */
const isPaint = (/** @type {string} */ word) =>
  CSS.supports("color", word) &&
  !/^(field|mark|canvas|highlight|menu|window|background|transparent|initial|inherit|unset|revert)$/i.test(
    word,
  );

/**
 * @param {number | string} face
 * @param {number} sides
 */
export function drawDie(face, sides) {
  if (typeof face === "string") return drawWordDie(face);
  const pips = sides <= 6 && PIPS[face];
  const shape = pips
    ? h("rect", { x: 1, y: 1, width: 28, height: 28, rx: 6 })
    : h("path", { d: "M15 .5 28 8v14l-13 7.5L2 22V8z" });
  const marks = pips
    ? pips.map((at) =>
        h("circle", { cx: 8 + 7 * (at % 3), cy: 8 + 7 * Math.floor(at / 3), r: 2.6 }),
      )
    : h("text", { x: 15, y: 20.5 }, face);
  return h("svg.die", { viewBox: "0 0 30 30", "aria-hidden": true }, shape, marks);
}
