// Boards that are only read, such as a score track. They leave the room to those that are tapped.

import { cellsOf } from "./offers.js";

const [SHORT_ROW, LONG_ROW] = [15, 20]; // spaces

/** @type {Set<number>} The numbers of the boards that any of my moves has named. */
const named = new Set();
/** @type {Set<number>} */
const compact = new Set();
/** @type {WeakSet<Move[]>} */
const searched = new WeakSet();

/** @param {BoardView} part */
export const isCompact = ({ board }) => compact.has(board.number);

/**
 * A board is compact while moves have named only others. Before any is named, routes give way.
 * @param {import("../table/move-builder.js").MoveBuilder} builder
 * @param {BoardView[]} parts
 */
export function chooseCompact({ game, legal }, parts) {
  const boards = parts.map(({ board }) => board);
  if (!searched.has(legal) && boards.some(({ number }) => number > 0)) {
    searched.add(legal);
    for (const move of legal) for (const key of cellsOf(game, move)) named.add(parseInt(key));
  }
  const tapped = boards.filter(({ number }) => named.has(number));
  const main = tapped.length ? tapped : boards.filter(({ shape }) => shape !== "route");
  compact.clear();
  for (const board of main.length ? boards : []) {
    if (!main.includes(board)) compact.add(board.number);
  }
}

/**
 * A route of numbered spaces, folded into a wide strip. Any other board keeps its shape.
 * @param {Board} board
 * @returns {Board}
 */
export function asStrip(board) {
  const { shape, cells, links, picture } = board;
  if (shape !== "route" || picture || !cells.every((name) => /^\d+$/.test(name))) return board;
  const isLoop = links.length >= cells.length;
  const longest = cells.length > 3 * SHORT_ROW ? LONG_ROW : SHORT_ROW;
  const width = isLoop ? Math.ceil(cells.length / 2) : longest;
  if (width > LONG_ROW) return board;
  return {
    ...board,
    positions: cells.map((_, at) => {
      const [row, across] = [Math.floor(at / width), at % width];
      return [row % 2 ? width - 1 - across : across, row];
    }),
  };
}
