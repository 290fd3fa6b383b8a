// A move being put together, one part at a time. It only ever narrows the server's legal moves.

import { device } from "../shell/keyboard.js";

/**
 * What a thing on the table does when it is touched. Without `act`, it can't be used just now.
 * @typedef {{verb: number, move?: Move, chosen: boolean, toggles?: boolean, act?: () => void}} Offer
 */

/** @param {Value} value */
const keyOf = (value) => JSON.stringify(value.toSorted());

const FRESH = {
  given: [],
  verb: null,
  values: [],
  picking: null,
  armed: null,
  hinted: null,
  space: null,
};

export class MoveBuilder {
  /** @type {Move[]} The clauses chosen so far, where a move has several. */
  given = [];
  /** @type {number | null} The verb, once some of its parts are fixed. */
  verb = null;
  /** @type {Value[]} */
  values = [];
  /** @type {{verb: number, spots: Map<string, string>} | null} Cards picked toward a set. */
  picking = null;
  /** @type {Map<string, number>} */
  amounts = new Map();
  /** @type {Move | null} A move that waits for one more tap. */
  armed = null;
  /** @type {Move | null} */
  hinted = null;
  /** @type {Move | null} */
  pointed = null;
  /** @type {number | null} The space of a ring that is being looked at. */
  space = null;

  /**
   * @param {Game} game
   * @param {Move[]} moves
   * @param {() => void} redraw
   * @param {(text: string) => void} play
   * @param {(clauses: string) => void} keep is told of each step that is chosen, or taken back
   */
  constructor(game, moves, redraw, play = () => {}, keep = () => {}) {
    this.game = game;
    this.legal = moves;
    this.redraw = redraw;
    this.play = play;
    this.keep = keep;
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

  /** The steps of the move that is asked for. Most have one, with no name. */
  get steps() {
    return [...new Set(this.legal.map((move) => this.game.verbs[move.verb].step))].filter(Boolean);
  }

  get step() {
    return this.steps[this.given.length] ?? "";
  }

  /** What can be chosen at this step. A move with no steps can stand in for them all. */
  get moves() {
    const open = this.given.length ? [this.step] : [this.step, ""];
    return this.legal.filter((move) => open.includes(this.game.verbs[move.verb].step));
  }

  /** The move whose effect the table shows. */
  get previewed() {
    return this.pointed ?? this.armed;
  }

  get openVerbs() {
    return this.verb === null ? [...new Set(this.moves.map((move) => move.verb))] : [this.verb];
  }

  /**
   * The part that is to be chosen next.
   * @param {number} verb
   * @returns {Verb["parts"][number] | undefined}
   */
  partOf(verb) {
    return this.game.verbs[verb].parts[this.values.length];
  }

  /**
   * Each value that the next part may have.
   * @param {number} verb
   */
  valuesOf(verb) {
    const values = this.#matching(verb, this.values).map((move) => move.values[this.values.length]);
    return [...new Map(values.map((value) => [keyOf(value), value])).values()];
  }

  /**
   * To fix the next part at this value or, with none, to make a move that has no parts.
   * @param {number} verb
   * @param {Value} [value]
   * @param {boolean} [risky] a finger could hit it by mistake, so it takes two taps
   * @returns {Offer}
   */
  offer(verb, value, risky = false) {
    const values = value ? [...this.values, value] : this.values;
    const [first] = this.#matching(verb, values);
    if (!first) return { verb, chosen: false };
    if (first.values.length > values.length) {
      return {
        verb,
        chosen: false,
        act: () => this.#change({ verb, values, picking: null, armed: null }),
      };
    }
    const act = () => {
      const careful = device === "touch" && (risky || first.marks) && this.armed !== first;
      if (careful) this.#change({ armed: first, pointed: null });
      else this.take(first);
    };
    return { verb, move: first, chosen: this.armed === first, act };
  }

  /**
   * For a card on the table.
   * @param {string} card
   * @param {string | null} tie the verb that its row names, or null for any verb
   * @param {string} spot tells it from its copies
   * @returns {Offer | undefined}
   */
  offerCard(card, tie, spot) {
    for (const verb of this.#named(tie)) {
      const kind = this.partOf(verb)?.kind;
      if (kind === "card") return this.offer(verb, [card], true);
      if (kind === "cards") return this.#offerToPick(verb, card, spot);
    }
  }

  /**
   * For a stack, a row or dice as a whole.
   * @param {string} tie
   */
  offerTouch(tie) {
    const verb = this.#named(tie).find((verb) => !this.partOf(verb));
    return verb === undefined ? undefined : this.offer(verb, undefined, true);
  }

  /**
   * For a player's panel, when only one kind of move could be meant.
   * @param {number} seat
   */
  offerSeat(seat) {
    const verbs = this.openVerbs.filter((verb) => this.partOf(verb)?.kind === "seat");
    return verbs.length === 1 ? this.offer(verbs[0], [seat]) : undefined;
  }

  /** @param {number} verb */
  picked(verb) {
    return this.picking?.verb === verb ? [...this.picking.spots.values()] : [];
  }

  /**
   * Make a move, or go on to its next step.
   * @param {Move} move
   */
  take(move) {
    const given = [...this.given, move];
    const whole = !this.game.verbs[move.verb].step || given.length === this.steps.length;
    const clauses = given.map(({ text }) => text).join("; ");
    if (whole) return this.play(clauses);
    this.keep(clauses);
    this.#change({ ...FRESH, given, pointed: null });
  }

  /** @param {number} verb */
  begin(verb) {
    this.#change({ verb, pointed: null });
  }

  /**
   * Set a whole move up, to be made with one more tap. Gives its clauses.
   * @param {string} text
   */
  hint(text) {
    const named = (/** @type {string} */ one) => this.legal.filter((move) => move.text === one);
    const clauses = this.steps.length ? text.split("; ").flatMap(named) : named(text);
    const last = clauses.at(-1);
    if (last) this.#change({ ...FRESH, given: clauses.slice(0, -1), armed: last, hinted: last });
    return clauses;
  }

  /**
   * @param {Move | null} pointed
   * @param {number | null} space
   */
  point(pointed, space = null) {
    if (pointed !== this.pointed || space !== this.space) this.#change({ pointed, space });
  }

  startAgain() {
    if (this.given.length && this.legal.length) this.keep("");
    this.#change(FRESH);
  }

  /**
   * @param {number} verb
   * @param {string} card
   * @param {string} spot
   * @returns {Offer}
   */
  #offerToPick(verb, card, spot) {
    const spots = new Map(this.picking?.verb === verb ? this.picking.spots : []);
    const chosen = spots.delete(spot);
    if (!chosen) spots.set(spot, card);
    const cards = [...spots.values()];
    const fits = chosen || this.valuesOf(verb).some((set) => includesAll(set, cards));
    const act = () => this.#change({ picking: { verb, spots }, armed: null });
    return { verb, chosen, toggles: true, act: fits ? act : undefined };
  }

  /** @param {string | null} tie */
  #named(tie) {
    return this.openVerbs.filter((verb) => tie === null || this.game.verbs[verb].name === tie);
  }

  /**
   * @param {number} verb
   * @param {Value[]} values
   */
  #matching(verb, values) {
    const keys = values.map(keyOf);
    return this.moves.filter(
      (move) => move.verb === verb && keys.every((key, at) => key === keyOf(move.values[at])),
    );
  }

  /** @param {Partial<MoveBuilder>} changes */
  #change(changes) {
    Object.assign(this, changes);
    this.redraw();
  }
}

/**
 * Copies count: two of a card need two.
 * @param {Value} set
 * @param {string[]} cards
 */
function includesAll(set, cards) {
  const copies = (/** @type {Value} */ among, /** @type {string} */ card) =>
    among.filter((other) => other === card).length;
  return cards.every((card) => copies(set, card) >= copies(cards, card));
}

/**
 * The properties of a button that takes up an offer, and shows its effect when pointed at.
 * @param {MoveBuilder} builder
 * @param {Offer} offer
 */
export function offering(builder, offer) {
  const point = () => device === "touch" || builder.point(offer.move ?? null);
  const leave = () => builder.point(null);
  return {
    type: "button",
    class: { playable: offer.act, chosen: offer.chosen },
    "aria-disabled": offer.act ? null : true,
    "aria-pressed": offer.toggles ? offer.chosen : null,
    onclick: offer.act,
    onpointerenter: (/** @type {PointerEvent} */ event) => event.pointerType === "touch" || point(),
    onpointerleave: leave,
    onfocus: point,
    onblur: leave,
  };
}
