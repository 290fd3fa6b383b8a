// The strip under the table: what just happened, what is asked, and the means to answer.

import { h, submitted } from "../dom.js";
import { preferences } from "../storage.js";
import { icon } from "../pieces/icons.js";
import { duration, richText } from "../words.js";
import { drawControls } from "./controls.js";
import { drawDesk } from "./desk.js";
import { drawGameOver } from "./game-over.js";
import { headline } from "./headline.js";

/** @typedef {import("./client.js").TableClient} TableClient */

const NEWS = 12; // lines
const SLOW_BOT = 4; // seconds

/** @param {TableClient} client */
export function drawActionBar(client) {
  const { view, viewpoint, reveal, myMove } = client;
  const { state, detail } = headline(client);
  const from = Math.max(Math.min(client.newsFrom, client.told - 1), 0);
  const news = client.log.slice(from, client.told).slice(-NEWS);
  const over = view.result && !reveal;
  return h(
    "section.action-bar",
    {
      "aria-labelledby": "prompt",
      "aria-busy": client.busy,
      class: { mine: myMove, over, writing: !over && client.deskForm },
    },
    reveal
      ? h("p.outcome", {}, richText(viewpoint, news.slice(0, -1).join(" ")))
      : h(
          "p.news",
          { "aria-hidden": true },
          news.toReversed().map((line) => h("span", {}, richText(viewpoint, line))),
        ),
    h(
      "div.asking",
      {},
      h(
        "h2",
        { id: "prompt", tabindex: -1 },
        h("b", {}, richText(viewpoint, state)),
        " ",
        richText(viewpoint, detail),
      ),
      h("div.tools", {}, drawClock(client), drawTools(client)),
    ),
    over ? drawGameOver(client) : drawMeans(client),
  );
}

/** @param {TableClient} client */
function drawMeans(client) {
  const { view, viewpoint, builder, myMove, me } = client;
  if (me && view.master !== null && view.status === "playing") return drawDesk(client);
  if (!myMove) return h("div.controls", {}, drawMeanwhile(client));
  return [
    drawControls({ viewpoint, builder }, view.scene ?? []),
    preferences().typing && drawTyping(client),
  ];
}

/** @param {TableClient} client */
function drawTools(client) {
  const { view, myMove, hinting } = client;
  /** @type {(name: import("../pieces/icons.js").IconName, label: string, onclick: () => void) => Tag} */
  const tool = (name, label, onclick) =>
    h(
      "button.tool",
      { key: name, type: "button", title: label, onclick },
      icon(name),
      h("span", {}, label),
    );
  return [
    myMove &&
      view.in_secret &&
      h(
        "span.secret",
        { title: "Nobody sees your move until all are in" },
        icon("lock"),
        h("span", {}, "Sealed"),
      ),
    myMove && view.hints && tool("bulb", hinting ? "Thinking…" : "Hint", () => client.hint()),
    view.can_undo && tool("undo", "Undo", () => client.undo()),
  ];
}

/** @param {TableClient} client */
function drawClock({ view, now }) {
  if (view.clock_stopped) return h("span.clock.stopped", {}, icon("clock"), "Stopped");
  if (!view.deadline || view.to_act.every((seat) => view.seats[seat]?.bot)) return null;
  const left = Math.ceil(
    Math.min(Math.max(view.deadline - now, 0), (view.master === null && view.clock) || Infinity),
  );
  const text =
    left < 3600 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : duration(left);
  return h(
    "span.clock",
    { role: "timer", "aria-label": `${duration(left)} left`, class: { urgent: left <= 10 } },
    icon("clock"),
    text,
  );
}

/**
 * What can be done while it is not my move.
 * @param {TableClient} client
 */
function drawMeanwhile(client) {
  const { view, reveal, me, now } = client;
  /** @type {(label: string, onclick: () => void, primary?: boolean) => Tag} */
  const button = (label, onclick, primary) =>
    h("button", { key: label, type: "button", onclick, class: { primary } }, label);
  const comeBack = () => client.whileBusy(() => client.ask("DELETE", "stand-in"));
  if (reveal) return button(client.due ? "Go on to your move" : "Go on", () => client.goOn(), true);
  if (view.status !== "playing") return null;
  if (!me) return h("p.guide", {}, "You are watching. Secrets stay hidden until the game is over.");
  if (me.away) return button("Take my seat back", comeBack, true);
  const slow =
    view.to_act.some((seat) => view.seats[seat]?.bot) &&
    now - client.heardAt > SLOW_BOT + 3 * view.pace;
  return [
    view.sealed_move && button("Take it back", () => client.takeBack()),
    slow &&
      h(
        "p.guide",
        {},
        "The first time that bots play a game, they take a few seconds to learn it.",
      ),
  ];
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
