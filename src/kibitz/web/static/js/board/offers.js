// Which cells can be chosen, and what pressing each would do.

import { MORE } from "../table/move-builder.js";

/** @typedef {import("../table/move-builder.js").MoveBuilder} MoveBuilder */
/** @typedef {import("../table/move-builder.js").Offer} Offer */
/** @typedef {Map<string, Move[]>} ByCell the moves that go on with each cell, by its key */

/**
 * Without a seat, it stands for that cell in every view of the board.
 * @type {(name: Setting, board?: Setting, seat?: number | null) => string}
 */
const cellKey = (name, board = 0, seat = null) => `${board}/${seat ?? ""} ${name}`;

/**
 * The name of the cell that has this key, if it is in this view of a board.
 * @type {(part: BoardView, key: string) => string | undefined}
 */
export function nameIn(part, key) {
  const prefix = keysOf(part, "").find((one) => key.startsWith(one));
  return prefix && key.slice(prefix.length);
}

/**
 * The key of the cell that a part of a move is, or that it stands on, as a piece does.
 * @type {(game: Game, move: Move, at: number) => string | null}
 */
export function cellOf({ verbs }, move, at) {
  const isCell = verbs[move.verb].parts[at]?.kind === "cell";
  const value = isCell ? move.values[at] : move.cells?.[at];
  return value ? cellKey(value[0], value[1], move.on?.[at]) : null;
}

/**
 * Both of the keys that a cell in this view of a board may have.
 * @type {(part: BoardView, name: string) => string[]}
 */
export const keysOf = ({ board, seat }, name) => [
  cellKey(name, board.number, seat),
  cellKey(name, board.number),
];

/**
 * The keys of the cells that a move's first few parts name.
 * @param {Game} game
 * @param {Move} move
 */
export const cellsOf = (game, move, count = move.values.length) =>
  move.values.slice(0, count).flatMap((_, at) => cellOf(game, move, at) ?? []);

/** @type {WeakMap<Move[], Map<number, ByCell | null>>} */
const indexed = new WeakMap();

/**
 * Moves of one kind, by the cell of one part. It is null unless a cell tells what that part is.
 * @type {(game: Game, moves: Move[], at: number) => ByCell | null}
 */
function byCell(game, moves, at) {
  const known = indexed.get(moves) ?? new Map();
  indexed.set(moves, known);
  if (known.has(at)) return known.get(at);
  /** @type {ByCell} */
  const found = new Map();
  const isClear = moves.every((move) => {
    const key = cellOf(game, move, at);
    if (key && !found.get(key)?.push(move)) found.set(key, [move]);
    return key && found.get(key)?.[0].values[at][0] === move.values[at][0];
  });
  known.set(at, isClear && found.size ? found : null);
  return known.get(at);
}

/**
 * The kinds of move whose next part is picked on a board, since the boards show all its cells.
 * @param {MoveBuilder} builder
 * @param {(key: string) => boolean} isShown
 */
export const verbsOnBoard = (builder, isShown) =>
  builder.openVerbs.filter((verb) => {
    const cells = byCell(builder.game, builder.matching(verb), builder.values.length);
    return cells && [...cells.keys()].every(isShown);
  });

/**
 * @typedef {object} CellOffers
 * @property {Map<string, Offer>} next the cells that the move can go on with
 * @property {Map<string, Offer>} instead those that can replace the last one that was chosen
 * @property {string[]} chosen
 */

/**
 * @param {import("../scene/context.js").SceneContext} context
 * @param {boolean} isRoomy whether cells are too large for a finger to miss
 * @returns {CellOffers}
 */
export function cellOffers({ builder, cellVerbs }, isRoomy) {
  const { game, values, openVerbs } = builder;
  const [sample] = values.length ? builder.matching(openVerbs[0]) : [];
  const chosen = sample ? cellsOf(game, sample, values.length) : [];
  const next = offersAt(
    builder,
    cellVerbs.map((verb) => builder.matching(verb)),
    values.length,
  );
  // Choosing a piece has shown where it can go, so a finger need not ask twice.
  for (const [key, { move, ...offer }] of chosen.length && isRoomy ? next : []) {
    if (move && !move.warning && !move.note && !move.marks)
      next.set(key, { ...offer, move, act: () => builder.take(move) });
  }
  const at = values.findLastIndex((_, at) => sample && cellOf(game, sample, at));
  const instead = at < 0 ? new Map() : offersAt(builder, builder.waysFrom(at), at);
  // Changing my mind about a piece never makes a move.
  for (const [key, { move }] of instead) if (move) instead.delete(key);
  return { next, instead, chosen };
}

/**
 * The kinds of move that begin with the cell that the most do. Each may need a button.
 * @param {MoveBuilder} builder one in which nothing has been chosen
 */
export function mostOnOneCell(builder) {
  const ways = [...waysByCell(builder.game, builder.waysFrom(0), 0).values()];
  return beginnings(ways.sort((a, b) => b.length - a.length)[0] ?? [], 0);
}

/**
 * For each cell, the moves of each kind that go on with it.
 * @param {Game} game
 * @param {Move[][]} kinds the moves of each kind that is open
 * @param {number} at the part
 */
function waysByCell(game, kinds, at) {
  /** @type {Map<string, Move[][]>} */
  const ways = new Map();
  for (const moves of kinds) {
    for (const [key, some] of byCell(game, moves, at) ?? [])
      if (!ways.get(key)?.push(some)) ways.set(key, [some]);
  }
  return ways;
}

/** @type {(ways: Move[][], at: number) => import("../table/move-builder.js").Beginning[]} */
const beginnings = (ways, at) =>
  ways.map(([{ verb, values }]) => ({ verb, values: values.slice(0, at + 1) }));

/** @type {(builder: MoveBuilder, kinds: Move[][], at: number) => Map<string, Offer>} */
const offersAt = (builder, kinds, at) =>
  new Map(
    [...waysByCell(builder.game, kinds, at)].map(([key, ways]) => [
      key,
      offerOf(builder, ways, at),
    ]),
  );

/** @type {(builder: MoveBuilder, ways: Move[][], at: number) => Offer} */
function offerOf(builder, ways, at) {
  const [[move]] = ways;
  // Parts that leave no choice are skipped, so this cell may be the last thing to choose.
  if (
    ways.length === 1 &&
    ways[0].length === 1 &&
    at === builder.values.length &&
    move.values.length > at + 1
  ) {
    const whole = builder.offer(move.verb, move.values[at]);
    if (whole.move) return whole;
  }
  if (ways.length > 1 || move.values.length > at + 1)
    return { act: () => builder.narrow(beginnings(ways, at)) };
  return move.text.endsWith(MORE) ? { act: () => builder.take(move) } : builder.offerMove(move);
}
