// Whose move it is, what is asked, and what has just happened. Screen readers hear the same words.

import { h } from "../dom.js";
import { drawCard, spokenCard } from "../pieces/cards.js";
import { capitalise, listed, moveTitle, plural, richText, seatPlaceholder } from "../words.js";

/** @typedef {{state: string, detail?: string}} Headline */

const FEW_NAMES = 2; // More players than this are counted, and their panels show who they are.

/**
 * @param {import("./client.js").TableClient} client
 * @returns {Headline}
 */
export function headline(client, builder = client.builder) {
  const { view, game, reveal, myMove, me, log } = client;
  const open =
    view.window?.kind === "reaction"
      ? "Any reactions?"
      : `${group(view.window?.seats ?? [], view.seat)} may choose.`;
  const pause = view.window?.seconds ? open : "Play goes on.";
  const waiting = view.to_act.length ? `Waiting for ${group(view.to_act, view.seat)}.` : pause;
  if (reveal) return { state: log[reveal.told - 1] ?? "Look at the table." };
  if (view.result) {
    const state = verdict(view.result, view.winning_team, view.seat);
    return { state, detail: `Game over: ${view.result.reason}.` };
  }
  if (view.trouble) return { state: view.trouble };
  if (view.status === "waiting") {
    const free = view.seats.filter((player) => !player || player.invited).length;
    return { state: `Waiting for ${plural(free, "more player")}.` };
  }
  if (view.deserted) return { state: "Every player is away, so the game waits." };
  if (me?.away) return { state: "A bot is playing for you." };
  if (myMove && builder.given.length) {
    const chosen = builder.given.map(({ verb, values }) => moveTitle(game, verb, values));
    return { state: "Not sent yet.", detail: `${chosen.join("; ")}. Now your ${builder.step}:` };
  }
  if (myMove) {
    const forced = forcedMove(builder);
    if (forced) return { state: `You can only ${forced.text}.`, detail: forced.warning ?? "" };
    const first = builder.steps.length > 1 ? ` First your ${builder.step}:` : "";
    if (view.window?.kind === "reaction") return { state: view.prompt || "You can react." };
    const isChoice = builder.legal.every(({ verb }) => game.verbs[verb].built_in);
    if (isChoice && view.prompt) return { state: view.prompt };
    return { state: "Your move.", detail: view.prompt + first };
  }
  if (view.sealed_move) {
    const state = view.writing
      ? "Your orders are in."
      : `Sealed: ${sealedText(game, view.sealed_move)}.`;
    return { state, detail: waiting };
  }
  const isSealed = view.in_secret && !view.window;
  return { state: waiting, detail: isSealed ? "Moves are sealed until all are in." : "" };
}

/** @type {(game: Game, move: string) => string} */
const sealedText = ({ verbs }, move) =>
  verbs.some(({ name, built_in }) => name === "choose" && !built_in)
    ? move
    : move.replace(/^choose (?=\D)/, "");

/**
 * My only move, if the game has a warning about it. That replaces a prompt that I may not be able
 * to follow.
 * @param {import("./move-builder.js").MoveBuilder} builder
 */
export const forcedMove = ({ legal }) => (legal.length === 1 && legal[0].warning ? legal[0] : null);

/** @type {(result: Result, winningTeam: string, me: number | null) => string} */
export function verdict({ scores, winners }, winningTeam, me) {
  if (!winners.length) return "Nobody won.";
  if (!winningTeam)
    return `${group(winners, me)} ${winners.length > 1 ? "shared the win" : "won"}.`;
  const members = winners.length < scores.length ? `: ${group(winners, me)}` : "";
  return `${winningTeam} won${members}.`;
}

/**
 * @param {number[]} seats
 * @param {number | null} me
 */
function group(seats, me) {
  if (seats.length <= FEW_NAMES) return listed(seats.map(seatPlaceholder));
  return me !== null && seats.includes(me)
    ? `${seatPlaceholder(me)} and ${seats.length - 1} others`
    : `${seats.length} players`;
}

/**
 * The card whose effect is waiting for a choice, with its text.
 * @param {Viewpoint} viewpoint
 * @param {string} card
 * @param {boolean} isReaction
 */
export function drawAsking({ game }, card, isReaction) {
  const { traits = [], text = "" } = game.cards[card] ?? {};
  return h(
    "p.asking",
    {},
    drawCard(game, card),
    h("span.unseen", {}, spokenCard(game, card)),
    h("span", {}, !isReaction && h("b", {}, " is asking. "), text || capitalise(traits.join(", "))),
  );
}

/** @type {(viewpoint: Viewpoint, headline: Headline, tools?: Content) => Tag} */
export const drawHeadline = (viewpoint, { state, detail = "" }, tools) =>
  h(
    "div.headline",
    {},
    h(
      "h2",
      { id: "prompt", tabindex: -1 },
      h("b", {}, richText(viewpoint, state)),
      " ",
      richText(viewpoint, detail),
    ),
    h("div.tools", {}, tools),
  );

/**
 * The latest lines of the story. The newest is at the bottom, and earlier ones can be scrolled to.
 * @type {(viewpoint: Viewpoint, lines: string[]) => Tag}
 */
export const drawNews = (viewpoint, lines) =>
  h(
    "div.news",
    { tabindex: 0, role: "group", "aria-label": "What just happened" },
    h(
      "div",
      {},
      lines.map((line) => h("p", {}, richText(viewpoint, line))),
    ),
  );
