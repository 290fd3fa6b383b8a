// A move that is being put together, one part at a time. It only narrows the server's legal moves.
//
// One rule holds for every move: it is shown before it is made. A mouse or the keyboard shows it by
// pointing, and a finger by a first tap, which selects it.

import { device } from "../shell/keyboard.js";

/**
 * What a thing on the table does when it is pressed. Without `act`, it can't be used just now.
 * @typedef {{move?: Move, chosen?: boolean, toggles?: boolean, act?: () => void}} Offer
 */

/** @typedef {{verb: number, values: Value[]}} Beginning a kind of move, and its first few parts */

/** @param {Value} value */
const keyOf = (value) => JSON.stringify(value.length > 1 ? value.toSorted() : value);

export const MORE = " ..."; // The text of a move that is not yet whole ends in this.

const NOTHING_SHOWN = {
  selected: null,
  place: null,
  pointed: null,
  inspected: null,
  picked: null,
  advice: null,
};
const NOTHING_CHOSEN = {
  ...NOTHING_SHOWN,
  given: [],
  verb: null,
  among: [],
  values: [],
  raised: null,
  hinted: null,
};

/** @type {WeakMap<Move[], Map<string, any>>} What has been worked out from each list of moves. */
const workedOut = new WeakMap();

/**
 * A board may offer thousands of moves, which must not be searched again at each redraw.
 * @template T
 * @param {Move[]} moves
 * @param {string} question
 * @param {() => T} answer
 * @returns {T}
 */
function remembered(moves, question, answer) {
  const known = workedOut.get(moves) ?? new Map();
  workedOut.set(moves, known);
  if (!known.has(question)) known.set(question, answer());
  return known.get(question);
}

/**
 * Every move, with each that the server has sent as an alternative to another written out.
 * @param {Move[]} moves
 * @returns {Move[]}
 */
export const inFull = (moves) =>
  moves.flatMap(({ or = [], ...move }) => {
    const [name, ...board] = move.values.at(-1) ?? [];
    const [stem, before] = [move.text.slice(0, -String(name).length), move.values.slice(0, -1)];
    const others = or.map((cell) => ({
      ...move,
      text: stem + cell,
      values: [...before, [cell, ...board]],
    }));
    return [move, ...others];
  });

export class MoveBuilder {
  /** @type {Move[]} The clauses chosen so far, where a move has several steps. */
  given = [];
  /** @type {number | null} The kind of move, once it has been chosen. */
  verb = null;
  /** @type {Beginning[]} The kinds that it may still be, if several begin with the cells chosen. */
  among = [];
  /** @type {Value[]} The parts of the move that are fixed. */
  values = [];
  /** @type {{verb: number, cards: Map<string, string>} | null} A set of cards, by their places. */
  picked = null;
  /** @type {Map<string, number>} Where each slider stands. */
  sliders = new Map();
  /** @type {Move | null} The move that waits to be confirmed. */
  selected = null;
  /** @type {string | null} Which copy of a card was pressed to select that move. */
  place = null;
  /** @type {string | null} Which copy of a card was pressed to begin the move. */
  raised = null;
  /** @type {Move | null} */
  hinted = null;
  /** @type {Hint | null} The hint whose comparison is on show. */
  advice = null;
  /** @type {Move | null} The move under the mouse, or with the keyboard's focus. */
  pointed = null;
  /** @type {string | null} The id of the card, space, seat or paper that is being read. */
  inspected = null;

  /**
   * @param {Game} game
   * @param {Move[]} moves
   * @param {() => void} redraw
   * @param {(text: string) => void} play
   * @param {(clauses: string) => void} save is told of each step that is chosen or taken back
   */
  constructor(game, moves, redraw, play = () => {}, save = () => {}) {
    this.game = game;
    this.legal = moves;
    this.redraw = redraw;
    this.play = play;
    this.save = save;
  }

  /**
   * Go on from steps that were chosen before a reload, or on another device.
   * @param {string} clauses
   */
  resume(clauses) {
    const chosen = this.legal.filter((move) => clauses.split("; ").includes(move.text));
    for (const step of this.steps.slice(0, -1)) {
      const move = chosen.find(({ verb }) => this.game.verbs[verb].step === step);
      if (!move) return;
      this.given = [...this.given, move];
    }
  }

  /** The names of the move's steps. Most moves have none. */
  get steps() {
    const { legal, game } = this;
    return remembered(legal, "steps", () =>
      [...new Set(legal.map((move) => game.verbs[move.verb].step))].filter(Boolean),
    );
  }

  get step() {
    return this.steps[this.given.length] ?? "";
  }

  /** What can be chosen at this step. A move with no steps can stand in for them all. */
  get moves() {
    const open = this.given.length ? [this.step] : [this.step, ""];
    return remembered(this.legal, `open ${open}`, () =>
      this.legal.filter((move) => open.includes(this.game.verbs[move.verb].step)),
    );
  }

  /** The move whose effect the table shows. */
  get previewed() {
    return this.pointed ?? (this.inspected && !this.picked ? null : this.selected);
  }

  get openVerbs() {
    if (this.verb !== null) return [this.verb];
    return this.values.length ? this.among.map(({ verb }) => verb) : verbsIn(this.moves);
  }

  /**
   * The parts that are fixed. One cell may be a place to one kind of move, and a piece to another.
   * @param {number} verb
   */
  fixedFor(verb) {
    const isUndecided = this.verb === null && this.values.length > 0;
    return (isUndecided && this.among.find((one) => one.verb === verb)?.values) || this.values;
  }

  /** Whether a kind of move, or a part of one, has been chosen. */
  get isBegun() {
    return this.verb !== null || this.values.length > 0;
  }

  /**
   * The part that is to be chosen next.
   * @type {(verb: number) => Verb["parts"][number] | undefined}
   */
  nextPart = (verb) => this.game.verbs[verb].parts[this.values.length];

  /**
   * Each value that the next part may have.
   * @param {number} verb
   */
  nextValues(verb) {
    const [moves, at] = [this.matching(verb), this.values.length];
    return remembered(moves, `values ${at}`, () => {
      const values = moves.map((move) => move.values[at]).filter(Boolean);
      return [...new Map(values.map((value) => [keyOf(value), value])).values()];
    });
  }

  /** @param {number} verb */
  matching(verb, values = this.fixedFor(verb)) {
    const { moves } = this;
    const ofVerb = remembered(moves, `verb ${verb}`, () =>
      moves.filter((move) => move.verb === verb),
    );
    return values.reduce(
      (/** @type {Move[]} */ some, value, at) => byValue(some, at).get(keyOf(value)) ?? [],
      ofVerb,
    );
  }

  /**
   * For each kind of move, those that were open before the part at this index was chosen.
   * @param {number} at
   */
  waysFrom(at) {
    const verbs = at ? this.openVerbs : verbsIn(this.moves);
    return verbs.map((verb) => this.matching(verb, this.fixedFor(verb).slice(0, at)));
  }

  /**
   * Fix the first few parts, for each of the kinds of move that may be meant.
   * @param {Beginning[]} among
   */
  narrow(among) {
    const [{ verb, values: given }] = among;
    if (among.length > 1)
      return this.#change({ ...NOTHING_SHOWN, verb: null, among, values: given });
    const values = this.#withForced(verb, given);
    const [move] = this.matching(verb, values);
    // If nothing is left to choose, the whole move is shown, and waits to be confirmed.
    const isWhole = move?.values.length === values.length;
    return this.#change({
      ...NOTHING_SHOWN,
      verb,
      values: isWhole ? given : values,
      selected: isWhole ? move : null,
    });
  }

  /**
   * Offer to fix the next part at this value or, with none, to make a move that has no parts.
   * @param {number} verb
   * @param {Value} [value]
   * @param {string | null} place tells a card from its copies
   * @returns {Offer}
   */
  offer(verb, value, place = null) {
    const fixed = this.fixedFor(verb);
    const values = value ? this.#withForced(verb, [...fixed, value]) : fixed;
    const [move] = this.matching(verb, values);
    if (!move) return {};
    if (move.values.length === values.length) return this.offerMove(move, place);
    return { act: () => this.#change({ ...NOTHING_SHOWN, verb, values, raised: place }) };
  }

  /**
   * These values, and then those of the parts after them that leave no choice. A cell is always
   * left to be chosen, so that touching a piece never moves it.
   * @type {(verb: number, values: Value[]) => Value[]}
   */
  #withForced(verb, values) {
    const [moves, at] = [this.matching(verb, values), values.length];
    const next = moves[0]?.values[at];
    // The server must be told of each part of a move that is too big to list.
    const isForced =
      next &&
      !["cards", "cell"].includes(this.game.verbs[verb].parts[at].kind) &&
      moves.every((move) => !move.text.endsWith(MORE) && keyOf(move.values[at]) === keyOf(next));
    return isForced ? this.#withForced(verb, [...values, next]) : values;
  }

  /**
   * @param {Move} move
   * @param {string | null} place tells a card from its copies
   * @returns {Offer}
   */
  offerMove(move, place = null) {
    const isChosen = () => this.selected === move && (place === null || place === this.place);
    const act = () => {
      if (device === "touch" && !isChosen()) return this.select(move, place);
      this.place = place;
      return this.take(move);
    };
    return { move, chosen: isChosen(), act };
  }

  /**
   * @param {number} verb
   * @param {string} card
   * @param {string} place tells the card from its copies
   * @param {number} [_copy] how many copies of it come before this one
   * @returns {Offer}
   */
  offerCard(verb, card, place, _copy) {
    if (this.nextPart(verb)?.kind === "card") return this.offer(verb, [card], place);
    const cards = new Map(this.picked?.verb === verb ? this.picked.cards : []);
    const chosen = cards.delete(place);
    if (!chosen) cards.set(place, card);
    const set = [...cards.values()];
    const fits = chosen || this.nextValues(verb).some((legal) => includesAll(legal, set));
    const act = () => {
      const selected = (set.length > 0 && this.offer(verb, set).move) || null;
      this.#change({ ...NOTHING_SHOWN, selected, picked: set.length ? { verb, cards } : null });
    };
    return { chosen, toggles: true, act: fits ? act : undefined };
  }

  /**
   * While a card waits for a cell, it can be put back, and another from its row can replace it.
   * @param {string} card
   * @param {string} place
   * @returns {Offer}
   */
  offerInstead(card, place) {
    const { verb, raised } = this;
    if (place === raised) return { chosen: true, act: () => this.startAgain() };
    if (verb === null || this.game.verbs[verb].parts[0].kind !== "card") return {};
    const act = () => {
      this.raised = place;
      this.narrow([{ verb, values: [[card]] }]);
    };
    return this.matching(verb, [[card]]).length ? { act } : {};
  }

  /**
   * What the selected move names, apart from cards whose places are known because they were pressed.
   * @param {number} verb
   */
  unplacedValues(verb) {
    const { selected, picked, place } = this;
    if (picked || selected?.verb !== verb) return [];
    return selected.values.filter((_, at) => place === null || at !== this.values.length).flat();
  }

  /**
   * Whether this player is among the parts of the move that are fixed.
   * @param {number} seat
   */
  hasFixedSeat(seat) {
    const parts = this.verb === null ? [] : this.game.verbs[this.verb].parts;
    return this.values.some(([value], at) => parts[at]?.kind === "seat" && value === seat);
  }

  /** What the Confirm button does, if there is anything to confirm yet. */
  get confirm() {
    const { selected, picked } = this;
    if (selected) return () => this.take(selected);
    return picked ? this.offer(picked.verb, [...picked.cards.values()]).act : undefined;
  }

  /** Whether the move is sent once this clause is taken. */
  isLastStep = (/** @type {Move} */ move) =>
    !this.game.verbs[move.verb].step || this.given.length + 1 === this.steps.length;

  /**
   * Make a move, or go on to its next step.
   * @param {Move} move
   */
  take(move) {
    const given = [...this.given, move];
    const clauses = given.map(({ text }) => text).join("; ");
    if (this.isLastStep(move)) {
      Object.assign(this, { selected: move, inspected: null });
      return this.play(clauses);
    }
    this.save(clauses);
    this.#change({ ...NOTHING_CHOSEN, given });
  }

  /**
   * @param {Move | null} selected
   * @param {string | null} place
   */
  select(selected, place = null) {
    this.#change({ ...NOTHING_SHOWN, selected, place });
  }

  /** @param {number} verb */
  begin(verb) {
    const fixed = this.fixedFor(verb);
    const values = this.matching(verb).length > 1 ? this.#withForced(verb, fixed) : fixed;
    this.#change({ ...NOTHING_SHOWN, verb, values });
  }

  /**
   * The clauses of a whole move.
   * @param {string} text
   */
  clausesOf(text) {
    const named = (/** @type {string} */ one) => this.legal.filter((move) => move.text === one);
    return this.steps.length ? text.split("; ").flatMap(named) : named(text);
  }

  /**
   * Select one of a hint's moves, and show how they compare.
   * @param {Hint} hint
   */
  hint(hint, text = hint.move) {
    const clauses = this.clausesOf(text);
    const [given, selected] = [clauses.slice(0, -1), clauses.at(-1)];
    const hinted = text === hint.move ? selected : null;
    const advice = hint.rated.length ? hint : null;
    if (selected) this.#change({ ...NOTHING_CHOSEN, given, selected, hinted, advice });
  }

  /**
   * @param {Move | null} pointed
   * @param {string | null} inspected
   */
  point(pointed, inspected = null) {
    if (pointed !== this.pointed || inspected !== this.inspected)
      this.#change({ pointed, inspected });
  }

  /**
   * Read about something that can't be played. Cards that have been picked stay picked.
   * @param {string | null} inspected
   */
  inspect(inspected) {
    this.#change(this.picked ? { inspected } : { ...NOTHING_SHOWN, inspected });
  }

  /** Put the hint's comparison away, and keep its move selected. */
  closeHint() {
    this.#change({ advice: null });
  }

  startAgain() {
    if (this.given.length && this.legal.length) this.save("");
    this.#change(NOTHING_CHOSEN);
  }

  /**
   * A copy in another state, which can be drawn but makes no move.
   * @param {Partial<MoveBuilder>} state
   */
  copyWith(state) {
    const { given, verb, among, values } = this;
    const copy = new MoveBuilder(this.game, this.legal, () => {});
    return Object.assign(copy, { given, verb, among, values }, state);
  }

  /** @param {Partial<MoveBuilder>} changes */
  #change(changes) {
    Object.assign(this, changes);
    this.redraw();
  }
}

/** @param {Move[]} moves */
export const verbsIn = (moves) =>
  remembered(moves, "verbs", () => [...new Set(moves.map((move) => move.verb))]);

/** @type {(moves: Move[], at: number) => Map<string, Move[]>} */
const byValue = (moves, at) =>
  remembered(moves, `part ${at}`, () => {
    const groups = new Map();
    for (const move of moves.filter(({ values }) => values[at])) {
      const key = keyOf(move.values[at]);
      if (!groups.get(key)?.push(move)) groups.set(key, [move]);
    }
    return groups;
  });

/**
 * Copies count, so a set must hold a card twice to include it twice.
 * @param {Value} set
 * @param {string[]} cards
 */
function includesAll(set, cards) {
  const copies = (/** @type {Value} */ among, /** @type {string} */ card) =>
    among.filter((other) => other === card).length;
  return cards.every((card) => copies(set, card) >= copies(cards, card));
}

/**
 * Event handlers for a thing that shows its move when it is pointed at, or else describes itself.
 * @param {MoveBuilder} builder
 * @param {Offer} offer
 * @param {string | null} id as in `MoveBuilder.inspected`
 */
export function pointable(builder, { move, act }, id = null) {
  const point = () => builder.point(move ?? null, move ? null : id);
  const leave = () => builder.point(null);
  /** @param {() => void} handle */
  const unlessTouched = (handle) => (/** @type {PointerEvent} */ event) =>
    void ((event.pointerType ? event.pointerType !== "mouse" : device === "touch") || handle());
  return {
    onclick: act ?? (() => builder.inspect(id)),
    onpointerenter: unlessTouched(point),
    onpointerleave: unlessTouched(leave),
    onfocus: unlessTouched(point),
    onblur: unlessTouched(leave),
  };
}

/**
 * The properties of a button that takes up an offer.
 * @type {(builder: MoveBuilder, offer: Offer, id?: string | null) => Record<string, any>}
 */
export const offerButton = (builder, offer, id) => ({
  type: "button",
  class: { playable: offer.act, chosen: offer.chosen },
  "aria-disabled": offer.act ? null : true,
  "aria-pressed": offer.toggles ? offer.chosen : null,
  "aria-describedby": offer.move && offer.move === builder.previewed ? "preview" : null,
  ...pointable(builder, offer, id),
});
