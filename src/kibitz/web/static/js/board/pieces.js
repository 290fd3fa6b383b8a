// Pieces. A seat is known by its shape as well as its colour, and a kind by a figure or letters.

import { h } from "../dom.js";
import { hueOf } from "../pieces/cards.js";
import { seatColour } from "../pieces/seats.js";
import { circle, polygon } from "./geometry.js";
import { colourIn, isDark } from "./terrain.js";

// A piece is drawn round the origin, with a radius of about 40 units.
const SHAPES = [
  circle(0, 0, 39),
  "M-26-34h52q8 0 8 8v52q0 8-8 8h-52q-8 0-8-8v-52q0-8 8-8z",
  "M-5-42q5-5 10 0L42-5q5 5 0 10L5 42q-5 5-10 0L-42 5q-5-5 0-10z",
  polygon(6, 43),
  "M0-40q16 9 34 8C36 8 28 30 0 43-28 30-36 8-34-32q18 1 34-8z",
  "M-6-41q6-9 12 0l37 66q4 10-6 10h-74q-10 0-6-10z",
  polygon(8, 45, 0, 0, 32),
  "M-19-40h38v21h21v38H19v21h-38V19h-21v-38h21z",
];
/** Each seat's shape, and whether it is pale with a coloured rim. Two players get discs. */
const SEATS = [
  { shape: SHAPES[0], isPale: false },
  { shape: SHAPES[0], isPale: true },
  ...[false, true].flatMap((isPale) => SHAPES.slice(1).map((shape) => ({ shape, isPale }))),
];
const UNOWNED = "M-17-35h34L35-17v34L17 35h-34L-35 17v-34z";
const BASE = "M-17 17h34v7h-34z";
/** @type {Record<string, string>} */
const FIGURES = {
  king: `M-3-28h6v5h5v6H3v6q17-8 17 5 0 7-8 20h-24Q-20 1-20-6q0-13 17-5v-6h-5v-6h5z${BASE}`,
  queen: `M-14 14l-10-29 13 13 2-22L0-5l9-19 2 22 13-13-10 29z${BASE}`,
  rook: `M-16-23h8v6h4v-6h8v6h4v-6h8v13l-6 4 2 20h-24l2-20-6-4z${BASE}`,
  bishop: `M0-28q4 3 3 6l3 4-8 12 3 2 8-10Q19 1 8 8l3 6h-22l3-6C-20 0-10-14-3-22q-1-3 3-6z${BASE}`,
  knight: `M-12 14q1-10 11-18-6 1-13 6l-7-7 14-15 1-7 6 5C16-20 17-2 15 14z${BASE}`,
  pawn: `M-12 14q7-8 7-17a10 10 0 1 1 10 0q0 9 7 17z${BASE}`,
};
const SHORT = 2; // A kind's name of so many letters is written in full.

/** @typedef {Map<string, string>} Letters what is written on each kind of piece */

/**
 * Letters that tell these kinds apart: an initial, and another letter where two share that.
 * @param {string[]} kinds
 * @returns {Letters}
 */
export function lettersFor(kinds) {
  const initialOf = (/** @type {string} */ kind) => [...kind][0].toUpperCase();
  const isWhole = (/** @type {string} */ kind) => [...kind].length <= SHORT || /^\d+$/.test(kind);
  const lettered = kinds.filter((kind) => !Object.hasOwn(FIGURES, kind.toLowerCase())).sort();
  /** @type {Letters} */
  const letters = new Map(lettered.filter(isWhole).map((kind) => [kind, kind]));
  for (const kind of lettered.filter((one) => !isWhole(one))) {
    const [initial, rest] = [initialOf(kind), [...kind].slice(1)];
    const alike = lettered.filter((other) => other !== kind && initialOf(other) === initial);
    const laterWords = kind
      .split(/[\s,]+/)
      .filter(Boolean)
      .slice(1);
    const own = rest.filter((letter, at) => alike.every((other) => [...other][at + 1] !== letter));
    const numbers = lettered.map((_, at) => String(at + 1));
    const seconds = [...laterWords.map(initialOf), ...own, ...rest, ...numbers];
    const forms = seconds.filter((one) => one.trim()).map((second) => initial + second);
    const taken = [...letters.values()];
    const free = [...(alike.length ? [] : [initial]), ...forms].find((one) => !taken.includes(one));
    letters.set(kind, free ?? initial);
  }
  return letters;
}

/**
 * A seat's shape and colours. Where every seat is called by a colour, its pieces have that colour.
 * @param {Game} game
 * @param {number} seat
 */
export function seatLook({ roles }, seat) {
  const { shape, isPale } = SEATS[seat % SEATS.length];
  const named = roles.map(colourIn);
  const isNamed = named.every(Boolean) && new Set(named).size === named.length;
  const colour = (isNamed && named[seat]) || `oklch(0.5 0.17 ${seatColour(seat)["--seat"]})`;
  const isLight = colour.startsWith("#") && !isDark(colour);
  // Black and white need no rim to tell them apart, and nor does any dark colour from a light one.
  const contrasts =
    isNamed && named.length === 2 && isDark(named[0] ?? "") !== isDark(named[1] ?? "");
  return { shape, colour, isPale: isPale && !contrasts, isLight };
}

/**
 * @param {Game} game
 * @param {Token} token
 */
function lookOf(game, { owner, kind = "", card }) {
  if (owner !== undefined) return seatLook(game, owner);
  const [name, named] = [card ?? kind, colourIn(kind)];
  const colour = named ?? (name ? `oklch(0.86 0.09 ${hueOf(name)})` : "#f6efdc");
  return {
    shape: named ? SHAPES[0] : UNOWNED,
    colour,
    isPale: false,
    isLight: !isDark(named ?? ""),
  };
}

/**
 * A piece, round the origin.
 * @param {Game} game
 * @param {Token} token
 * @param {Letters} letters
 */
export function drawPiece(game, token, letters) {
  const { shape, colour, isPale, isLight } = lookOf(game, token);
  const { count, face_down } = token;
  const kind = token.card ?? token.kind ?? "";
  const figure = Object.hasOwn(FIGURES, kind.toLowerCase()) && FIGURES[kind.toLowerCase()];
  const name = letters.get(kind) ?? (face_down ? "?" : "");
  const hasFace = Boolean(figure || name);
  const text = hasFace ? name : count === undefined ? "" : shortNumber(count);
  return h(
    "g.piece",
    { style: { "--paint": colour }, class: { pale: isPale, light: isLight, hidden: face_down } },
    h("path.shadow", { d: shape, transform: "translate(1 4)" }),
    h("path.body", { d: shape }),
    h("path.face", { d: shape, transform: "scale(.76)" }),
    figure ? h("path.sign", { d: figure }) : text && fitted(text, 50, 58),
    hasFace && count !== undefined && drawCount(count, 27, 27),
  );
}

/** @param {number} count */
const shortNumber = (count) => count.toLocaleString("en", { notation: "compact" });

/**
 * Text round the origin, as large as its room allows.
 * @type {(text: string, largest: number, room: number) => Tag}
 */
const fitted = (text, largest, room) =>
  h("text.sign", { "font-size": Math.min(largest, room / (0.66 * [...text].length)) }, text);

/** @type {(count: number, x: number, y: number) => Tag} */
export const drawCount = (count, x, y) =>
  h(
    "g.tally",
    { transform: `translate(${x} ${y})` },
    h("circle", { r: 20 }),
    fitted(shortNumber(count), 30, 35),
  );

/**
 * A piece in a line of text, or in a key.
 * @param {Game} game
 * @param {Token} token
 * @param {Letters} letters
 */
export const pieceIcon = (game, token, letters = new Map()) =>
  h(
    "svg.piece-icon",
    { viewBox: "-48 -48 96 96", "aria-hidden": true },
    drawPiece(game, token, letters),
  );
