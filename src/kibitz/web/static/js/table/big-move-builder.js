// A move with too many ways to list them. The server is told of each step, and offers the next.

import { capitalise } from "../words.js";
import { MORE, MoveBuilder, verbsIn } from "./move-builder.js";

/** @type {(cards: Setting[], card: Setting) => number} */
const copiesIn = (cards, card) => cards.filter((other) => other === card).length;

/** @type {(verb: number, settled: number, picked: string[]) => string} */
const stageKey = (verb, settled, picked) => JSON.stringify([verb, settled, picked.toSorted()]);

export class BigMoveBuilder extends MoveBuilder {
  /** @type {Steps[]} */
  #steps = [];
  #isBegun = false;
  /** @type {string | null} The stage that was last sent, until the server shows it. */
  #awaited = null;
  /** @type {Map<string, string[]>} Cards stay on show once offered, so that none moves. */
  #pools = new Map();
  /** @type {Move[][]} The first steps of each big move, which the server drops once one is taken. */
  #openings = [];

  /**
   * Take up what the server offers now.
   * @param {View} view
   */
  follow({ moves, steps, draft }, { wasRefused = false } = {}) {
    const [first] = steps ?? [];
    const isBegun = draft.endsWith(MORE) && Boolean(first);
    const stage = isBegun ? stageKey(first.verb, first.values.length, first.picked) : "";
    if (!steps || (this.#awaited !== null && stage !== this.#awaited && !wasRefused)) return;
    const isSame = JSON.stringify(steps) === JSON.stringify(this.#steps);
    if (isSame && this.#awaited === null) return;
    if (isBegun) this.hinted = null;
    const wasDropped = this.#isBegun && !isBegun && this.#awaited === null;
    [this.#steps, this.#isBegun, this.#awaited] = [steps, isBegun, null];
    this.legal = [...moves, ...steps.flatMap((one) => [...one.settling, ...this.#poolOf(one)])];
    if (!isBegun) {
      const firsts = steps.flatMap((one) => one.settling);
      this.#openings = verbsIn(firsts).map((verb) => firsts.filter((move) => move.verb === verb));
    }
    if (isBegun) Object.assign(this, { verb: first.verb, values: first.values });
    else if (wasDropped || wasRefused) Object.assign(this, { verb: null, values: [] });
    const closing = isBegun && first.picked.length ? first.settling[0] : null;
    Object.assign(this, { selected: this.hinted ?? closing ?? null, pointed: null });
    this.picked = isBegun ? asPicked(first.verb, first.picked) : null;
  }

  /**
   * A stand-in for every set that could be picked, which has all of their cards.
   * @param {Steps} steps
   * @returns {Move[]}
   */
  #poolOf({ verb, values, stem, picked, cards }) {
    const [pool, offered] = [[...(this.#pools.get(stem) ?? [])], [...picked, ...cards]];
    for (const card of offered) if (copiesIn(pool, card) < copiesIn(offered, card)) pool.push(card);
    this.#pools.set(stem, pool);
    return pool.length ? [{ text: stem + MORE, verb, values: [...values, pool], pool: true }] : [];
  }

  /** @type {MoveBuilder["waysFrom"]} */
  waysFrom(at) {
    if (!this.#isBegun) return super.waysFrom(at);
    return at ? [] : this.#openings.filter(([{ verb }]) => verb === this.verb);
  }

  /** @type {MoveBuilder["offer"]} */
  offer(verb, value, place = null) {
    const offer = super.offer(verb, value, place);
    if (offer.move?.pool) return {};
    const { move } = offer;
    return move?.text.endsWith(MORE) ? { act: () => this.take(move) } : offer;
  }

  /** @type {MoveBuilder["offerCard"]} */
  offerCard(verb, card, place, copy = 0) {
    const steps = this.#steps.find((one) => one.verb === verb);
    if (!steps || this.nextPart(verb)?.kind !== "cards") return super.offerCard(verb, card, place);
    const held = this.picked?.verb === verb ? [...this.picked.cards.values()] : [];
    const chosen = copy < copiesIn(held, card);
    const set = chosen ? held.toSpliced(held.indexOf(card), 1) : [...held, card];
    const act = () => {
      const isBegun = set.length + steps.values.length > 0;
      const stage = isBegun ? stageKey(verb, steps.values.length, set) : "";
      Object.assign(this, { picked: asPicked(verb, set), selected: null, inspected: null });
      this.#send(isBegun ? `${steps.stem} ${set.join(", ")}${MORE}` : "", stage);
    };
    return { chosen, toggles: true, act: chosen || steps.cards.includes(card) ? act : undefined };
  }

  /** @type {MoveBuilder["take"]} */
  take(move) {
    if (!move.text.endsWith(MORE)) return super.take(move);
    return this.#send(move.text, stageKey(move.verb, move.values.length, []));
  }

  /** @type {MoveBuilder["clausesOf"]} */
  clausesOf(text) {
    const listed = super.clausesOf(text);
    const verb = this.game.verbs.findLastIndex(({ name }) => `${text} `.startsWith(`${name} `));
    return listed.length ? listed : [{ text, verb, values: [], title: capitalise(text) }];
  }

  /** @type {MoveBuilder["hint"]} */
  hint(hint) {
    const [move] = this.clausesOf(hint.move);
    this.startAgain();
    Object.assign(this, { selected: move, hinted: move });
    this.redraw();
  }

  startAgain() {
    if (this.legal.length && (this.#isBegun || this.#awaited)) this.#send("", "");
    super.startAgain();
  }

  /** @type {(text: string, stage: string) => void} */
  #send = (text, stage) => {
    [this.#awaited, this.hinted] = [stage, null];
    this.save(text);
    this.redraw();
  };
}

/** @type {(verb: number, cards: string[]) => MoveBuilder["picked"]} */
const asPicked = (verb, cards) =>
  cards.length ? { verb, cards: new Map(cards.map((card, at) => [String(at), card])) } : null;
