// Picking a card in play. Copies share a name, so a move says where on the table each one lies.

import { seatPlaceholder } from "../words.js";

/** @typedef {import("./context.js").SceneContext} SceneContext */

/**
 * The scene's rows, in the order by which moves number them, each with the seat that it lies before.
 * @param {Part[]} parts
 */
const rowsOf = (parts) =>
  parts.flatMap((part) => {
    const [seat, lying] = part.kind === "panel" ? [part.seat, part.parts] : [null, [part]];
    return lying.flatMap((row) => (row.kind === "row" ? { row, seat } : []));
  });

/**
 * Whether the next part of this kind of move can be picked on the table, whatever its value.
 * @type {(context: SceneContext, verb: number) => boolean}
 */
export const picksRecord = ({ builder }, verb) =>
  (builder.openVerbs.length === 1 || Boolean(builder.game.verbs[verb].built_in)) &&
  builder.matching(verb).every((move) => move.spots?.[builder.values.length]);

/**
 * A move's first few values, with each card in play called by whose it is and by its state.
 * @type {(context: SceneContext, move: Move | undefined, values: Value[]) => Value[]}
 */
export const withRecordsDescribed = ({ parts }, move, values) =>
  values.map((value, at) => {
    const spot = move?.spots?.[at];
    const place = spot && rowsOf(parts)[spot[0]];
    if (!place) return value;
    const name = String(value[0]).replace(/ #\d+$/, "");
    const whose = place.seat === null ? "" : `${seatPlaceholder(place.seat)}'s `;
    const state = place.row.badges?.[spot[1]]?.join(", ");
    return [`${whose}${name}${state ? ` (${state})` : ""}`];
  });

/**
 * What pressing a card would do, if it stands for a record that a move can take next.
 * If several kinds of move could be meant, one must be begun first.
 * @param {SceneContext} context
 * @param {Row} row
 * @param {number} first the card's index in the row
 * @param {number} count how many cards that look alike are drawn as this one
 * @returns {import("../table/move-builder.js").Offer}
 */
export function recordOffer({ builder, parts }, row, first, count) {
  const at = builder.values.length;
  const moves = builder.moves.some((move) => move.spots)
    ? builder.openVerbs.flatMap((verb) => builder.matching(verb))
    : [];
  if (!moves.length) return {};
  const number = rowsOf(parts).findIndex((place) => place.row === row);
  const isHere = (/** @type {Move} */ move) => {
    const [inRow, index] = move.spots?.[at] ?? [-1, -1];
    return inRow === number && index >= first && index < first + count;
  };
  const [move, ...others] = moves.filter(isHere);
  if (!move || others.some(({ verb }) => verb !== move.verb)) return {};
  return builder.offer(move.verb, move.values[at]);
}
