// The bar under the table: what is asked, the controls to answer with, and the news or a preview.

import { boardsIn, sitesOf } from "../board/board.js";
import { drawingOf } from "../board/drawing.js";
import { cellOf } from "../board/offers.js";
import { h, submitted } from "../dom.js";
import { preferences } from "../storage.js";
import { icon } from "../pieces/icons.js";
import { answerVerb } from "../scene/context.js";
import { picksRecord } from "../scene/record-offers.js";
import { listed, plural, richText } from "../words.js";
import { drawClock, drawMoreTime, drawWindowTimer } from "./clocks.js";
import { drawControls, isPickedOnTable } from "./controls.js";
import { drawDesk } from "./desk.js";
import { drawGameOver } from "./game-over.js";
import { drawAsking, drawHeadline, drawNews, headline, forcedMove } from "./headline.js";
import { MORE } from "./move-builder.js";
import { describe, drawDescription } from "./preview.js";
import { undoButton, undoOutcome } from "./undo.js";

/** @typedef {import("./client.js").TableClient} TableClient */
/** @typedef {import("./preview.js").Description} Description */
/** @typedef {import("../scene/context.js").SceneContext} SceneContext */

const NEWS = 30; // lines
const SLOW_BOT = 4; // seconds
const NOT_A_NOUN = /\b(to|from|at|on|onto|into|via|where|here|there)$|^.$/;
const A_START = /^(source|src|origin|start|from)$/;

/**
 * @param {TableClient} client
 * @param {SceneContext} context
 * @param {Description[]} [measured] descriptions to lay on top of each other, to measure the bar
 */
export function drawActionBar(client, context, measured) {
  const { view, viewpoint, reveal, myMove, me } = client;
  const over = view.result && !reveal;
  const atDesk = me && view.master !== null && view.status === "playing";
  const controls = myMove
    ? [drawControls(context, drawMoreTime(client)), preferences().typing && drawTyping(client)]
    : h("div.controls", {}, drawWhileWaiting(client));
  return h(
    "section.action-bar",
    {
      "aria-labelledby": "prompt",
      "aria-busy": client.busy,
      class: { mine: myMove, over, writing: !over && client.deskForm },
    },
    !reveal && drawWindowTimer(client),
    view.asking && !reveal && drawAsking(viewpoint, view.asking, view.window?.kind === "reaction"),
    drawHeadline(viewpoint, headline(client, context.builder), drawTools(client)),
    over ? drawGameOver(client) : atDesk ? drawDesk(client) : controls,
    !over && drawFooter(client, context, measured),
  );
}

/**
 * The news, which gives way to a description of whatever is selected, beside the Confirm button.
 * A failed move or the outcome of an undo takes the place of the news, so the bar does not grow.
 * @param {TableClient} client
 * @param {SceneContext} context
 * @param {Description[]} [measured]
 */
function drawFooter(client, context, measured) {
  const [{ viewpoint, builder }, { sending }] = [context, client];
  const descriptions = measured ?? describe(context);
  const failure =
    !measured && client.failure && h("p.warning", {}, richText(viewpoint, client.failure));
  const outcome = !measured && undoOutcome(client);
  const described = descriptions.length > 0;
  const from = Math.max(Math.min(client.newsFrom, client.told - 1), client.told - NEWS, 0);
  const { selected, confirm } = builder;
  const label =
    selected && (!builder.isLastStep(selected) || selected.text.endsWith(MORE))
      ? "Next"
      : "Confirm";
  const button = h(
    "button.primary.confirm",
    {
      type: "button",
      onclick: confirm,
      "aria-disabled": sending || !confirm,
      class: { playable: confirm && !sending, busy: sending, idle: !selected && !builder.picked },
    },
    sending ? "Sending…" : label,
  );
  const drawMessage = () => {
    const notice = failure || (!described && outcome);
    if (notice) return h("div.news.bar-notice", { id: "preview", tabindex: 0 }, notice);
    if (!described) return drawNews(viewpoint, client.log.slice(from, client.told));
    const all = descriptions.map((one) => drawDescription(viewpoint, one));
    return h("div.descriptions", { id: "preview" }, all);
  };
  return h(
    "div.footer",
    {},
    h(
      "div.messages",
      {},
      drawMessage(),
      !failure && (!described || descriptions[0].unfinished) && drawGuide(client, context),
    ),
    described && builder.legal.length > 0 && button,
  );
}

/**
 * A line that says how to answer.
 * @param {TableClient} client
 * @param {SceneContext} context
 */
function drawGuide({ view, myMove, me, now, heardAt, sending }, context) {
  const { viewpoint, builder } = context;
  const onTable = builder.openVerbs.filter(
    (verb) =>
      isPickedOnTable(context, verb) ||
      picksRecord(context, verb) ||
      context.cellVerbs.includes(verb) ||
      (verb === answerVerb(builder) && builder.nextPart(verb)?.kind.startsWith("card")),
  );
  const picks = howToPick(context, onTable);
  const botIsSlow =
    view.to_act.some((seat) => view.seats[seat]?.bot) && now - heardAt > SLOW_BOT + 3 * view.pace;
  const [only] = builder.legal.length === 1 && !onTable.length ? builder.legal : [];
  const lines = myMove
    ? [
        only && !view.steps && !forcedMove(builder) && `You have only one move. ${only.note ?? ""}`,
        ...picks,
      ]
    : [
        !me && "You are watching. Secrets stay hidden until the game is over.",
        botIsSlow
          ? "The first time that bots play a game, it takes a few seconds to compile."
          : me && view.learning.length > 0 && "The bots are still learning this game.",
      ];
  const isSecret = view.in_secret && !view.window?.waiting.includes(view.seat ?? -1);
  const sealed = myMove && !sending && isSecret && !view.writing && !builder.isBegun;
  const how = sending ? "Sending…" : lines.filter(Boolean).join(" ");
  const text =
    (sealed && how ? `In secret. ${how}` : how) ||
    (sealed &&
      (view.window
        ? "Nobody else is told that you can."
        : "Nobody sees your choice until all are in."));
  return (
    view.status === "playing" &&
    text &&
    h("p.guide", {}, sealed && icon("lock"), richText(viewpoint, text))
  );
}

/**
 * Sentences on the kinds of move that are made on the table. Kinds that pick alike share one.
 * @param {SceneContext} context
 * @param {number[]} verbs
 */
function howToPick({ builder, cellVerbs, parts, viewpoint }, verbs) {
  const { game, openVerbs } = builder;
  const answer = verbs.find((verb) => game.verbs[verb].built_in);
  if (answer !== undefined && cellVerbs.includes(answer)) return ["Pick on the board."];
  if (answer !== undefined) return [howToChoose(builder, answer)];
  /** What the cells that a kind of move can go on with have in common. */
  const nounFor = (/** @type {number} */ verb) => {
    const keys = new Set(
      builder.matching(verb).flatMap((move) => cellOf(game, move, builder.values.length) ?? []),
    );
    const sites = boardsIn(parts).flatMap((part) =>
      sitesOf(drawingOf(viewpoint, part), keys).map(({ name, ends }) => ({
        ends,
        tokens: Object.hasOwn(part.tokens, name) ? part.tokens[name] : [],
      })),
    );
    if (sites.every(({ ends }) => ends)) return "a link";
    const isMine = (/** @type {Token} */ one) =>
      one.owner === viewpoint.seat && one.count === undefined;
    return sites.every(({ tokens }) => tokens.some(isMine)) ? "a piece" : "a place";
  };
  const cellNames = new Set(cellVerbs.map((verb) => builder.nextPart(verb)?.name));
  const isStart = (/** @type {number} */ verb) =>
    cellVerbs.includes(verb) && A_START.test(builder.nextPart(verb)?.name ?? "");
  const hasOneVerb = game.verbs.filter((verb) => !verb.built_in).length === 1;
  const whatFor = (/** @type {number} */ verb) => {
    const { kind, name = "" } = builder.nextPart(verb) ?? {};
    if (kind === "seat") return "a player";
    if (cellVerbs.includes(verb) && (cellNames.size > 1 || NOT_A_NOUN.test(name) || isStart(verb)))
      return nounFor(verb);
    if (kind === "cards") return name.endsWith("s") ? name : `cards for “${name}”`;
    return `${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`;
  };
  return [...new Set(verbs.map(whatFor))].map((what, at) => {
    const alike = verbs.filter((one) => whatFor(one) === what);
    const where = alike.every((one) => cellVerbs.includes(one)) ? "on the board" : "above";
    if (builder.verb !== null || (hasOneVerb && isStart(alike[0]))) return `Pick ${what} ${where}.`;
    const names = alike.map((one) => game.verbs[one].name);
    const opening = at || openVerbs.length > verbs.length ? "Or pick" : "Pick";
    return `${opening} ${what} ${where} to ${cellVerbs.length > 2 ? listed(names, "disjunction") : names.join(" or ")}.`;
  });
}

/**
 * @param {SceneContext["builder"]} builder
 * @param {number} verb
 */
function howToChoose(builder, verb) {
  const { kind } = builder.nextPart(verb) ?? {};
  const moves = builder.matching(verb);
  if (kind !== "cards") return `Pick a ${kind === "seat" ? "player" : "card"} above.`;
  if (moves.some(({ pool }) => pool)) return "Pick cards above.";
  const sizes = moves.map(({ values }) => values[0].length);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const from = least === most ? "" : least ? `${least} to ` : "up to ";
  return `Pick ${from}${plural(most, "card")} above.`;
}

/**
 * Hint and Undo each keep their own place, whether or not they can be used.
 * @param {TableClient} client
 */
function drawTools(client) {
  const { view, myMove, hinting, me } = client;
  const hint = h(
    "button.tool",
    {
      type: "button",
      title: "Hint",
      "aria-disabled": !myMove,
      class: { busy: hinting },
      onclick: () => myMove && client.hint(),
    },
    icon("bulb"),
    h("span", {}, "Hint"),
  );
  const hints = me && view.hints && view.status === "playing" && view.master === null;
  return [drawClock(client), undoButton(client), hints && hint];
}

/**
 * What can be done while it is not my move.
 * @param {TableClient} client
 */
function drawWhileWaiting(client) {
  const { view, reveal, me } = client;
  /** @type {(label: string, onclick: () => void, primary?: boolean) => Tag} */
  const button = (label, onclick, primary) =>
    h("button", { key: label, type: "button", onclick, class: { primary } }, label);
  const comeBack = () => client.whileBusy(() => client.ask("DELETE", "stand-in"));
  if (reveal)
    return button(client.due ? "Go on to your move" : "Go on", () => client.dismissReveal(), true);
  if (view.status !== "playing") return null;
  if (me?.away) return button("Take my seat back", comeBack, true);
  return view.sealed_move && button("Take it back", () => client.takeBack());
}

/** @param {TableClient} client */
function drawTyping(client) {
  const onsubmit = submitted(async ({ move }, form) => (await client.play(move)) && form.reset());
  return h(
    "form.joined.typing",
    { onsubmit },
    h("input", {
      name: "move",
      list: "moves",
      required: true,
      autocomplete: "off",
      "aria-label": "Type a move",
      placeholder: "Type a move",
    }),
    h(
      "datalist",
      { id: "moves" },
      client.view.moves.slice(0, 500).map(({ text }) => h("option", { value: text })),
    ),
    h("button", {}, "Play"),
  );
}
