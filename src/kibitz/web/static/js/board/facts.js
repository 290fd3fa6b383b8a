// A cell in words, for the action bar and for screen readers.

import { describedCard } from "../pieces/cards.js";
import { capitalise, formatValue, seatPlaceholder } from "../words.js";

const SHORT = 3; // characters

/**
 * A cell's ground and all that lies on it, from the top down. Seats are not yet given their names.
 * @param {Viewpoint} viewpoint
 * @param {BoardView} part
 * @param {string} name
 */
export function cellFacts(viewpoint, { tokens, terrain, last, board }, name) {
  const at = board.shape === "map" ? board.cells.indexOf(name) : -1;
  const linked = board.links.flatMap((ends) =>
    ends.includes(at) ? board.cells[ends[0] + ends[1] - at] : [],
  );
  return sentences([
    Object.hasOwn(terrain, name) && terrain[name],
    ...attributesAt(board, name).map((pair) => pair.join(" ")),
    Object.hasOwn(tokens, name) ? tokenFacts(viewpoint, tokens[name]) : "empty",
    last.includes(name) && "part of the last move",
    linked.length > 0 && `linked to ${linked.join(", ")}`,
  ]);
}

/**
 * The label and the value of each of a cell's fixed attributes.
 * @type {(board: Board, name: string) => [string, string][]}
 */
export const attributesAt = ({ attributes = {} }, name) =>
  Object.hasOwn(attributes, name) ? Object.entries(attributes[name]) : [];

/**
 * The labels of the attributes that are short enough to be written on the board.
 * @param {Board} board
 */
export function shortAttributes(board) {
  const pairs = board.cells.flatMap((name) => attributesAt(board, name));
  const long = new Set(pairs.filter(([, value]) => value.length > SHORT).map(([label]) => label));
  const labels = [...new Set(pairs.map(([label]) => label))].filter((label) => !long.has(label));
  return labels.slice(0, board.shape === "map" ? 3 : 2);
}

/**
 * Those attributes of one cell, as in "4 · 2". It is empty if the cell has none of them.
 * @type {(board: Board, labels: string[], name: string) => string}
 */
export function attributeLine(board, labels, name) {
  const values = new Map(attributesAt(board, name));
  if (!labels.some((label) => values.has(label))) return "";
  return labels.map((label) => values.get(label) ?? "–").join(" · ");
}

/** @type {(viewpoint: Viewpoint, tokens: Token[]) => string} */
export function tokenFacts({ game }, tokens) {
  const texts = tokens.toReversed().map((token) => tokenText(game, token));
  return sentences(
    texts.map((text, at) => {
      if (text === texts[at - 1]) return false;
      const length = [...texts.slice(at), ""].findIndex((next) => next !== text);
      return length > 1 ? `${text} ×${length}` : text;
    }),
  );
}

/** @param {(string | false)[]} texts */
const sentences = (texts) =>
  texts.flatMap((text) => (text ? `${capitalise(text).replace(/\.$/, "")}.` : [])).join(" ");

/**
 * @param {Game} game
 * @param {Token} token
 */
function tokenText(game, { owner, kind, count, card, face_down, note }) {
  const amount = count === undefined ? "" : formatValue(count);
  const unnamed = face_down && owner === undefined ? "tile" : amount ? "" : "piece";
  const thing = card ? describedCard(game, card) : (kind ?? unnamed);
  const what = [face_down && "face-down", thing].filter(Boolean).join(" ");
  const whose = owner === undefined ? "" : seatPlaceholder(owner);
  const owned = whose && what ? `${whose}'s ${what}` : whose || what;
  // A number's note begins by saying what it counts.
  const [counted, rest] = amount && note ? [`${amount} ${note}`, ""] : [amount, note];
  return [[owned, counted].filter(Boolean).join(": "), card && kind, rest]
    .filter(Boolean)
    .join(", ");
}

/**
 * The id by which a cell is read, as in `MoveBuilder.inspected`.
 * @type {(parts: Part[], part: BoardView, name: string) => string}
 */
export const cellId = (parts, part, name) => `cell ${parts.indexOf(part)} ${name}`;

/**
 * @param {Part[]} parts
 * @param {string} id
 */
export function cellWithId(parts, id) {
  const [, at, name] = /^cell (\d+) (.*)$/.exec(id) ?? [];
  const part = parts[Number(at)];
  return part?.kind === "boardview" ? { part, name } : null;
}
