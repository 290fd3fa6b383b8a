// What lies on a cell: tiles, which cover it, pieces, which share it, and marks in its corner.

import { h } from "../dom.js";
import { isStandard } from "../pieces/cards.js";
import { outline, rounded, spanOf } from "./geometry.js";
import { widthOf, wrapped } from "./names.js";
import { drawCount, drawPiece, seatLook } from "./pieces.js";
import { commonLook } from "./terrain.js";

/** @typedef {import("./geometry.js").Site} Site */
/** @typedef {import("./drawing.js").Drawing} Drawing */

const MOST_PIECES = 9; // A cell shows the top so many, once those that are alike are counted as one.
const FEW_PIECES = 4; // So many are each drawn, even if they are alike.
const SUITS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };

/** @param {Token} token */
export const isTile = ({ card, face_down, owner, kind }) =>
  card !== undefined || (Boolean(face_down) && owner === undefined && !kind);

/** @type {(part: BoardView, site: Site) => boolean} */
export const hasTile = ({ tokens }, { name }) =>
  Object.hasOwn(tokens, name) && tokens[name].some(isTile);

/** @param {Token} token */
export const isPiece = (token) => !isTile(token) && !token.mark;

/**
 * @param {Drawing} drawing
 * @param {Site} site
 * @param {Token[]} tokens
 * @returns {{under: Content, over: Content}} so that a piece that slides passes over every tile
 */
export function drawTokens(drawing, site, tokens) {
  const { geometry, game } = drawing;
  const tiles = tokens.filter(isTile);
  const [tile, marks] = [tiles.at(-1), tokens.filter((one) => one.mark && !isTile(one))];
  const pieces = tokens.filter(isPiece);
  const size = site.ends ? 0.42 : geometry.isTiled ? 1 : geometry.radius / 42;
  const isRoad = (/** @type {Token} */ { owner, kind, count }) =>
    site.ends && owner !== undefined && !kind && count === undefined;
  const road = pieces.length === 1 && isRoad(pieces[0]) && pieces[0];
  /** @type {(token: Token, x: number, y: number, scale: number, key: string) => Tag} */
  const put = (token, x, y, scale, key) => {
    const [left, top] = [site.x + x * size, site.y + y * size].map(rounded);
    return h(
      "g",
      { key: `${site.name} ${key}`, transform: `translate(${left} ${top})` },
      h(
        "g.token",
        motionData(site, token, left, top),
        h(
          "g",
          { transform: `scale(${(scale * size).toFixed(3)})` },
          drawPiece(game, token, drawing.letters),
        ),
      ),
    );
  };
  const shown = gathered(pieces).slice(-MOST_PIECES);
  // A tile's name stays in view above whatever stands on it.
  const [shrink, drop] = tile?.card ? [0.68, 14] : road ? [0.8, 0] : [1, 0];
  const spots = cluster(shown.length);
  const isBare = !tile && !pieces.length && marks.length === 1;
  return {
    under: [
      tile && drawTile(drawing, site, tile, size, tiles, pieces.length > 0),
      road && drawRoad(drawing, site, road),
    ],
    over: [
      shown.map((token, at) => {
        const [x, y, scale] = spots[at].map((length) => length * shrink);
        return put(token, x, y + drop, scale, String(at));
      }),
      marks
        .slice(0, 3)
        .map((mark, at) =>
          isBare ? put(mark, 0, 0, 0.6, "mark") : put(mark, 30 - 28 * at, -29, 0.42, `mark ${at}`),
        ),
    ],
  };
}

/**
 * What `motion.js` needs in order to tell what has moved.
 * @type {(site: Site, token: Token, x: number, y: number) => Record<string, string>}
 */
const motionData = (site, { owner, kind, card, face_down, count }, x, y) => ({
  "data-on": site.name,
  "data-token": JSON.stringify([owner, kind, card, face_down]),
  "data-amount": String(count ?? ""),
  "data-at": `${x} ${y}`,
});

/**
 * A crowd of pieces, with those that are alike as one that has a count. The top one stays last.
 * @param {Token[]} pieces
 */
function gathered(pieces) {
  if (pieces.length <= FEW_PIECES) return pieces;
  /** @type {Map<string, Token>} */
  const groups = new Map();
  for (const piece of pieces) {
    const key = JSON.stringify([piece.owner, piece.kind, piece.face_down]);
    const before = groups.get(key);
    groups.delete(key);
    groups.set(key, before ? { ...piece, count: (before.count ?? 1) + (piece.count ?? 1) } : piece);
  }
  return [...groups.values()];
}

/**
 * Where so many pieces stand on a cell, and their scale. Each overlaps the one that is beneath it.
 * @param {number} count
 */
function cluster(count) {
  if (count === 1) return [[0, 0, 1]];
  if (count === 2)
    return [
      [-15, 13, 0.68],
      [15, -13, 0.68],
    ];
  const [reach, scale] = count <= 4 ? [24, 0.58] : count <= 6 ? [28, 0.47] : [31, 0.38];
  return Array.from({ length: count }, (_, at) => {
    const angle = (2 * Math.PI * (at + 1)) / count + (count === 4 ? Math.PI / 4 : 0);
    return [reach * Math.sin(angle), -reach * Math.cos(angle), scale];
  });
}

/** @type {(drawing: Drawing, link: Site, token: Token) => Tag} */
function drawRoad({ game, geometry }, link, { owner = 0 }) {
  const d = `M${spanOf(geometry, link).join(" ")}`;
  const style = { "--paint": seatLook(game, owner).colour };
  return h("g.road", { key: link.name, style }, h("path", { d }), h("path.paved", { d }));
}

/**
 * @param {Drawing} drawing
 * @param {Site} site
 * @param {Token} tile the top one
 * @param {number} size
 * @param {Token[]} tiles
 * @param {boolean} isCovered whether a piece stands on it
 */
function drawTile({ game, geometry }, site, tile, size, tiles, isCovered) {
  const { card, owner, face_down } = tile;
  const face = (card && game.cards[card]) || {};
  // A "Dark Forest" is drawn as a forest, but a "Forest Troll" is not.
  const common = [card, face.group]
    .map((name = "") => commonLook(name.replace(/^\S+ (\S+)$|.* .*/, "$1")))
    .find(Boolean);
  const own = CSS.supports("color", face.colour ?? "") && face.colour;
  const usual = common?.colour ?? `color-mix(in srgb, ${face.paint ?? "#aaa"} 45%, #fff)`;
  const colour = own ? `color-mix(in srgb, ${own} 55%, #fff)` : face.suit ? "#fffdf7" : usual;
  const isPlayingCard = card !== undefined && isStandard(game, card);
  const name = isPlayingCard && face.suit ? card.slice(0, -1) + SUITS[face.suit] : (card ?? "");
  const lines = wrapped(name, 9, isCovered || common ? 2 : 3, 13);
  const room = geometry.shape === "square" ? 86 : isCovered ? 66 : 80;
  const largest = isCovered ? 21 - 3 * lines.length : name.length < 4 ? 38 : 22;
  const font = Math.min(largest, room / Math.max(...lines.map(widthOf), 1));
  const middle = isCovered ? -25 : common ? 17 : 0;
  const count = tiles.reduce((sum, one) => sum + (one.count ?? 1), 0);
  const origin = { ...site, x: 0, y: 0, ends: undefined };
  const edge = (/** @type {number} */ inset) => outline({ ...geometry, radius: 50 }, origin, inset);
  const scale = geometry.isTiled || site.ends ? size : geometry.radius / 48;
  return h(
    "g",
    { key: site.name, transform: `translate(${site.x} ${site.y}) scale(${scale})` },
    h(
      "g.token.tile",
      {
        ...motionData(site, tile, site.x, site.y),
        style: { "--paint": colour },
        class: { back: !card, hidden: card && face_down, owned: owner !== undefined },
      },
      h("path.body", { d: edge(3) }),
      (!card || face_down) && h("path.inlay", { d: edge(12) }),
      !card && !isCovered && h("text.sign", { "font-size": 38 }, "?"),
      common && !isCovered && h("path.motif", { d: common.motif, transform: "translate(0 -18)" }),
      card &&
        lines.map((line, at) => {
          const y = rounded(middle + (at - (lines.length - 1) / 2) * font);
          return h("text.sign", { y, "font-size": rounded(font) }, line);
        }),
      owner !== undefined &&
        h(
          "g",
          { transform: "translate(-28 27) scale(.36)" },
          drawPiece(game, { owner }, new Map()),
        ),
      count > 1 && h("g", { transform: "scale(.7)" }, drawCount(count, 42, 38)),
    ),
  );
}
