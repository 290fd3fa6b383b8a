// The browser's side of one table: what the server has said, what is on show, and the requests.

import { dropSeat, setPreferences, preferences, seatAt } from "../storage.js";
import { watchTable, gameNamed, withRetries, ApiError, request, sendMove } from "../api.js";
import { forgetSeat, keepSeat } from "../shell/held-seats.js";
import { announce, attempt, alertPlayer, toast } from "../shell/notices.js";
import { spokenText } from "../words.js";
import { BigMoveBuilder } from "./big-move-builder.js";
import { inFull, MoveBuilder } from "./move-builder.js";
import { FormDrafts } from "./form-drafts.js";
import { headline } from "./headline.js";
import { hintInWords } from "./hint.js";

const BACKLOG = 2; // So many reveals are kept for someone who is slow to go on.
const SHOW_REFUSAL = 6; // A refusal is shown for at least so many seconds, even if play goes on.

export class TableClient {
  /** @type {string[]} */
  log = [];
  /** @type {Remark[]} */
  talk = [];
  /** @type {Reveal[]} The first is on show, in place of the table as it now is. */
  reveals = [];
  /** The line of the log at which "what just happened" starts. */
  newsFrom = 0;
  connected = true;
  /** A request is out, so that a second click can't send another. */
  busy = false;
  /** The game master's form that is open, by its label. */
  deskForm = "";
  hinting = false;
  /** When the server last sent a view, by its own clock. */
  heardAt = 0;

  /** @type {number | null} Where the news will start, once my move has had its effect. */
  #nextNewsFrom = null;
  /** @type {MoveBuilder | null} The builder whose move is on its way to the server. */
  #sent = null;
  /** @type {{text: string, move: Move | null, decision: number, until: number} | null} */
  #failure = null;
  #asked = ""; // This is the decision that `builder` is for.
  #spokenTo = 0;
  #headline = "";
  #ahead = 0; // This clock is so many seconds ahead of the server's.
  #revealTimer = 0;
  #stop = () => {};
  /** @type {Promise<unknown>} Half-made moves are sent one at a time, so that the last stands. */
  #drafting = Promise.resolve();

  /**
   * @param {Game[]} games
   * @param {View} view
   * @param {(moved?: boolean) => void} redraw
   * @param {(message: string) => void} fail
   */
  constructor(games, view, redraw, fail) {
    this.view = view;
    this.game = gameNamed(games, view.game);
    this.redraw = redraw;
    this.fail = fail;
    this.held = seatAt(view.id);
    this.drafts = new FormDrafts(this.held);
    this.builder = new MoveBuilder(this.game, [], redraw);
  }

  /** @returns {Viewpoint} */
  get viewpoint() {
    return { game: this.game, seats: this.view.seats, seat: this.view.seat };
  }

  get me() {
    return this.view.seat === null ? null : this.view.seats[this.view.seat];
  }

  /** @returns {Reveal | undefined} */
  get reveal() {
    return this.reveals[0];
  }

  /** How much of the log is on show. */
  get told() {
    return this.reveal?.told ?? this.log.length;
  }

  /** Whether the table waits for me, even if a reveal is still on show. */
  get due() {
    return this.view.to_act.includes(this.view.seat ?? -1) && !this.me?.away;
  }

  get myMove() {
    return this.due && !this.reveal;
  }

  /** Whether I can answer in a window that will close without me. */
  get isHurried() {
    const { window, seat } = this.view;
    return this.due && window !== null && !window.waiting.includes(seat ?? -1);
  }

  get sending() {
    return this.#sent === this.builder;
  }

  /** Why my last move was not made, unless I have turned to something else. */
  get failure() {
    if (!this.#failure) return "";
    const { text, move, decision, until } = this.#failure;
    const { view, builder } = this;
    const outdated = (view.decision !== decision || view.sealed_move) && this.now >= until;
    const elsewhere =
      builder.selected !== move && (builder.selected || builder.picked || builder.verb !== null);
    const reading = builder.inspected || (builder.pointed && builder.pointed !== move);
    return outdated || elsewhere || reading ? "" : text;
  }

  /** The server's time. */
  get now() {
    return Date.now() / 1000 - this.#ahead;
  }

  connect() {
    let fresh = true;
    this.drafts = new FormDrafts(this.held);
    this.#stop();
    this.#stop = watchTable(this.view.id, this.held?.token ?? null, {
      view: (view) => {
        this.#receive(view, fresh);
        fresh = false;
      },
      lost: () => {
        this.connected = false;
        this.redraw();
      },
      refused: (why) => {
        if (why.code !== "wrong-token" || !this.held) return this.fail(why.message);
        dropSeat(this.held);
        forgetSeat(this.held).catch(() => {}); // A copy that is left behind opens nothing.
        this.held = seatAt(this.view.id);
        toast("You no longer have a seat at this table.");
        this.connect();
      },
    });
  }

  dismissReveal() {
    this.newsFrom = this.reveals.shift()?.told ?? this.newsFrom;
    this.#present();
  }

  /**
   * Ask something of this table, as my seat.
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body]
   */
  ask(method, path, body) {
    return request(method, `/client/tables/${this.view.id}/${path}`, {
      token: this.held?.token,
      body,
    });
  }

  /**
   * Do one piece of work at a time, and give whether it succeeded.
   * @param {() => Promise<unknown>} work
   */
  async whileBusy(work) {
    if (this.busy) return false;
    this.busy = true;
    this.redraw();
    try {
      return await attempt(work);
    } finally {
      this.busy = false;
      this.redraw();
    }
  }

  /** @param {string} name */
  join(name) {
    const { id } = this.view;
    return this.whileBusy(async () => {
      await keepSeat({
        id,
        ...(await request("POST", `/api/tables/${id}/seats`, { body: { name } })),
      });
      setPreferences({ name });
      this.held = seatAt(id);
      this.connect();
    });
  }

  /**
   * Send a move, and give whether it was made.
   * @param {string} move
   */
  async play(move) {
    const [{ id, decision }, { builder }] = [this.view, this];
    const { selected } = builder;
    let made = false;
    await this.whileBusy(async () => {
      [this.#sent, this.#failure, this.#nextNewsFrom] = [builder, null, this.log.length];
      this.redraw();
      try {
        await sendMove(id, this.held?.token ?? null, move, decision);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        return this.#reportFailure(error, selected, decision);
      } finally {
        this.#sent = null;
      }
      made = true;
      // What was typed may be only a step, and then the table's view says how to go on.
      if (builder instanceof BigMoveBuilder && selected?.text !== move)
        return builder.follow(this.view);
      builder.legal = []; // Its moves are spent, even if the table's next view is yet to come.
      return builder.startAgain();
    });
    return made;
  }

  /**
   * @param {ApiError} error
   * @param {Move | null} move
   * @param {number} decision
   */
  #reportFailure({ isTemporary, message }, move, decision) {
    const text = `Your move was not made${isTemporary ? ", or its answer was lost" : ""}. ${message}`;
    // The bar has no room for it at a desk, or once the game is over.
    if (this.view.master !== null || this.view.result) return toast(text);
    // If only the answer was lost, the table's next view shows the move, and ends this at once.
    this.#failure = { text, move, decision, until: isTemporary ? 0 : this.now + SHOW_REFUSAL };
    return announce(text);
  }

  /**
   * Tell the table of a half-made move, which then stands if the clock runs out.
   * @param {string} clauses
   * @param {number} decision
   */
  #keepDraft(clauses, decision) {
    const send = () => this.ask("PUT", "draft", { clauses, decision });
    const warn = (/** @type {ApiError} */ why) => {
      const { builder, view } = this;
      const isStep = builder instanceof BigMoveBuilder && view.decision === decision;
      // Any other refusal means that the move has been made meanwhile.
      if (why.isTemporary || isStep) toast(why.message);
      if (isStep) builder.follow(view, { wasRefused: true });
      this.redraw();
    };
    this.#drafting = this.#drafting.then(() => withRetries(send)).catch(warn);
  }

  takeBack() {
    const path = `/api/tables/${this.view.id}/moves?decision=${this.view.decision}`;
    return this.whileBusy(() => request("DELETE", path, { token: this.held?.token }));
  }

  askForTime() {
    const path = `/api/tables/${this.view.id}/more-time?decision=${this.view.decision}`;
    return this.whileBusy(() => request("PUT", path, { token: this.held?.token }));
  }

  async hint() {
    if (this.hinting) return;
    this.hinting = true;
    this.redraw();
    await attempt(async () => {
      /** @type {Hint} */
      const advice = await this.ask("POST", "hint");
      if (advice.decision !== this.view.decision) return;
      this.builder.hint(advice);
      announce(spokenText(this.viewpoint, hintInWords(this.builder, advice)));
      if (advice.note && !advice.rated.length) toast(advice.note);
    });
    this.hinting = false;
    this.redraw();
  }

  /**
   * @param {LiveView} view
   * @param {boolean} fresh whether it is the first view, so that nothing in it is news
   */
  #receive(view, fresh) {
    const [heard, lines] = [this.talk.length, this.log.length];
    const wasDue = !fresh && this.due;
    this.heardAt = view.now;
    this.#ahead = Date.now() / 1000 - view.now;
    this.log = [...this.log.slice(0, view.log_from), ...view.log];
    this.talk = [...this.talk.slice(0, view.talk_from), ...view.talk];
    if (view.sealed_move && !this.#failure?.until) this.#failure = null;
    this.view = view = { ...view, moves: inFull(view.moves) };
    this.connected = true;
    if (this.log.length > lines && this.#nextNewsFrom !== null) {
      [this.newsFrom, this.#nextNewsFrom] = [this.#nextNewsFrom, null];
    }
    if (fresh || this.log.length < lines) {
      this.reveals = [];
      this.newsFrom = Math.max(this.log.length - 3, 0);
      this.#spokenTo = fresh ? this.newsFrom : this.log.length;
    }
    for (const { seat, name, text, to } of fresh ? [] : this.talk.slice(heard)) {
      if (seat === null) toast(text);
      else if (seat !== view.seat)
        announce(`${name} says${to === null ? "" : " to you alone"}: ${text}`);
    }
    if (this.due && !wasDue) alertPlayer(view.id, this.game.title);
    const showing = this.reveal;
    this.reveals.push(...view.reveals.filter(({ seconds }) => seconds > 0));
    this.reveals.splice(1, this.reveals.length - 1 - BACKLOG);
    if (showing) this.redraw();
    else this.#present();
  }

  #present() {
    const { view, reveal } = this;
    clearTimeout(this.#revealTimer);
    // A running clock does not wait for anyone to go on.
    if (reveal && !(preferences().hold && !view.clock)) {
      this.#revealTimer = setTimeout(() => this.dismissReveal(), 1000 * reveal.seconds);
    }
    // Half-made choices last while others seal their moves, talk, come and go.
    const asked = this.myMove ? String(view.decision) : "";
    if (asked !== this.#asked || (asked && !this.builder.legal.length && !this.busy)) {
      const moves = this.myMove ? view.moves : [];
      this.builder = new (this.myMove && view.steps ? BigMoveBuilder : MoveBuilder)(
        this.game,
        moves,
        this.redraw,
        (move) => this.play(move),
        (clauses) => this.#keepDraft(clauses, view.decision),
      );
      this.builder.resume(view.draft);
    }
    if (this.builder instanceof BigMoveBuilder && !this.sending) this.builder.follow(view);
    const news = this.log.slice(this.#spokenTo, this.told);
    const { state, detail = "" } = headline(this);
    const line = `${state} ${detail}`.trim();
    // Of others' turns only the result is spoken, or a screen reader would never catch up.
    const worthSaying = asked
      ? asked !== this.#asked
      : !reveal && line !== this.#headline && !this.#onlyBots;
    for (const text of worthSaying ? [...news, line] : news)
      announce(spokenText(this.viewpoint, text));
    [this.#asked, this.#headline, this.#spokenTo] = [asked, line, this.told];

    this.redraw(true);
  }

  get #onlyBots() {
    const { to_act, seats, window } = this.view;
    return (to_act.length > 0 || window !== null) && to_act.every((seat) => seats[seat]?.bot);
  }
}
