// Picking a card in play. Copies share a name, so a move says where on the table each one lies.

/**
 * What pressing a card would do, if it stands for a record that a move can take next.
 * If several kinds of move could be meant, one must be begun first.
 * @param {import("./context.js").SceneContext} context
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
  const lying = parts.flatMap((part) => (part.kind === "panel" ? part.parts : [part]));
  const number = lying.filter((part) => part.kind === "row").indexOf(row);
  const isHere = (/** @type {Move} */ move) => {
    const [inRow, index] = move.spots?.[at] ?? [-1, -1];
    return inRow === number && index >= first && index < first + count;
  };
  const [move, ...others] = moves.filter(isHere);
  if (!move || others.some(({ verb }) => verb !== move.verb)) return {};
  return builder.offer(move.verb, move.values[at]);
}
