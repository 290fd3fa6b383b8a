// What a table's clock does, in words for those who are about to sit down.

/**
 * @param {Game} game
 * @param {number | null} clock
 */
export function clockTerms(game, clock) {
  if (game.by_hand)
    return clock
      ? "When time runs out, the turn closes with the orders that are in."
      : "With no clock, each turn stays open until the game master closes it or sets a deadline.";
  return clock
    ? "When time runs out, a move is made for you. After two in a row, a bot plays for you until you return."
    : "With no clock, the table waits for each player, however long they take.";
}
