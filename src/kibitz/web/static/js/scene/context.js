// What every part of a scene needs in order to be drawn, including where each move is picked from.

import { showsCell } from "../board/board.js";
import { verbsOnBoard } from "../board/offers.js";

/**
 * @typedef {object} SceneContext
 * @property {Viewpoint} viewpoint
 * @property {import("../table/move-builder.js").MoveBuilder} builder
 * @property {Part[]} parts
 * @property {Map<Part, number>} cardVerbs the kind of move that picks cards from each part
 * @property {Map<Part, number[]>} [spareVerbs] other kinds, for the cards that the first can't name
 * @property {number[]} cellVerbs the kinds of move whose next part is picked on a board
 * @property {number | undefined} seatVerb the kind of move that is waiting for a seat to be picked
 */

/**
 * @param {Viewpoint} viewpoint
 * @param {SceneContext["builder"]} builder
 * @param {Part[]} parts
 * @returns {SceneContext}
 */
export function sceneContext(viewpoint, builder, parts) {
  const { openVerbs, nextPart } = builder;
  const panels = parts.filter((part) => part.kind === "panel");
  const own = panels.find(({ seat }) => seat === viewpoint.seat)?.parts ?? [];
  const places = [...own, ...parts, ...panels.flatMap((panel) => panel.parts)];
  /** @type {Map<Part, number>} */
  const cardVerbs = new Map();

  /** Give these places to the move, if they show every card that it could name. */
  const assign = (/** @type {number} */ verb, /** @type {Part[]} */ group) => {
    const free = group.filter((part) => !cardVerbs.has(part));
    const shown = free.flatMap(cardsIn);
    const copies = (/** @type {Value} */ among, /** @type {Setting} */ card) =>
      among.filter((other) => other === card).length;
    const isShown = (/** @type {Value} */ set) =>
      set.every((card) => copies(shown, card) >= copies(set, card));
    if (!builder.nextValues(verb).every(isShown)) return false;
    for (const part of free) cardVerbs.set(part, verb);
    return true;
  };
  const namedBy = (/** @type {number} */ verb) =>
    places.filter((part) => verbsOf(part).includes(viewpoint.game.verbs[verb].name));
  // A move that no part names is picked from the board, from one row, or from the stacks.
  const others = [
    parts.filter((part) => part.kind === "ring"),
    ...places.filter((part) => part.kind === "row").map((row) => [row]),
    parts.filter((part) => part.kind === "stack" && part.top),
  ];
  const picking = openVerbs.filter((verb) => nextPart(verb)?.kind.startsWith("card"));
  /** @type {Map<Part, number[]>} */
  const spareVerbs = new Map();
  for (const verb of picking.filter((verb) => !assign(verb, namedBy(verb)))) {
    // It keeps its button, but a card here that only it can name is pressed directly.
    for (const part of namedBy(verb).filter((part) => cardVerbs.has(part)))
      spareVerbs.set(part, [...(spareVerbs.get(part) ?? []), verb]);
    // The part that a choice names is the only right one, whatever other parts show its cards.
    if (verb === answerVerb(builder) && namedBy(verb).length) continue;
    // While other moves are open, only the board is used, since it can't be mistaken for a hand.
    others.slice(0, picking.length > 1 ? 1 : undefined).some((group) => assign(verb, group));
  }

  const hasPlace = (/** @type {Value} */ [seat]) =>
    !panels.length || panels.some((panel) => panel.seat === seat);
  const [verb] = openVerbs;
  const isAlone = openVerbs.length === 1 || answerVerb(builder) !== undefined;
  const picksSeat = isAlone && nextPart(verb)?.kind === "seat";
  const seatVerb = picksSeat && builder.nextValues(verb).every(hasPlace) ? verb : undefined;
  const cellVerbs = verbsOnBoard(builder, showsCell(viewpoint, parts));
  return { viewpoint, builder, parts, cardVerbs, spareVerbs, cellVerbs, seatVerb };
}

/**
 * The kind of move that names what is chosen, if a choice is being asked for.
 * @param {SceneContext["builder"]} builder
 */
export const answerVerb = ({ openVerbs, game }) =>
  openVerbs.find((verb) => game.verbs[verb].built_in && game.verbs[verb].parts.length > 0);

/** @type {(part: Part) => string[]} */
export const verbsOf = (part) => ("verb" in part ? part.verb.split(/, */) : []);

/**
 * The kind of move that is made or begun by pressing a card where it lies.
 * @param {SceneContext} context
 * @param {Part} part
 * @param {string | null} card
 */
export function verbFor({ builder, cardVerbs, spareVerbs }, part, card) {
  const [first, spare] = [cardVerbs.get(part), spareVerbs?.get(part) ?? []];
  if (first === undefined || !spare.length || card === null) return first;
  const names = (/** @type {number} */ verb) =>
    builder.nextValues(verb).some((set) => set.includes(card));
  const single = spare.filter((verb) => builder.nextPart(verb)?.kind === "card");
  return [first, ...single].find(names) ?? first;
}

/**
 * What pressing a card would do, in a row whose cards are picked by position.
 * If several kinds of move could be meant, one must be begun first.
 * @type {(context: SceneContext, row: Row, index: number) => import("../table/move-builder.js").Offer}
 */
export function positionOffer({ builder }, row, index) {
  const verbs = builder.openVerbs.filter(
    (verb) =>
      verbsOf(row).includes(builder.game.verbs[verb].name) &&
      builder.nextPart(verb)?.kind === "number",
  );
  return row.by_position && verbs.length === 1 ? builder.offer(verbs[0], [index + 1]) : {};
}

/**
 * The cards that lie face up in a part.
 * @param {Part} part
 * @returns {string[]}
 */
export function cardsIn(part) {
  if (part.kind === "panel") return part.parts.flatMap(cardsIn);
  if (part.kind === "ring") return part.spaces.flatMap((space) => space.card ?? []);
  if (part.kind === "row") return part.cards.filter((card) => card !== null);
  return part.kind === "stack" && part.top ? [part.top] : [];
}

/**
 * What pressing a player's panel, or their place on a map, would do.
 * @type {(context: SceneContext, seat: number) => import("../table/move-builder.js").Offer}
 */
export const seatOffer = ({ builder, seatVerb }, seat) =>
  seatVerb === undefined ? {} : builder.offer(seatVerb, [seat]);
