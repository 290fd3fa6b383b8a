// The strip under the table: what just happened, what is asked, and the means to answer.

import { h, submitted } from "../dom.js";
import { preferences } from "../memory.js";
import { icon } from "../pieces/icons.js";
import { duration, written } from "../words.js";
import { drawControls } from "./controls.js";
import { drawDesk } from "./desk.js";
import { drawEnding } from "./ending.js";
import { headline } from "./headline.js";

/** @typedef {import("./sitting.js").Sitting} Sitting */

const NEWS = 12; // lines
const SLOW_BOT = 4; // seconds

/** @param {Sitting} sitting */
export function drawDock(sitting) {
  const { view, company, reveal, myMove } = sitting;
  const { state, detail } = headline(sitting);
  const from = Math.max(Math.min(sitting.newsFrom, sitting.told - 1), 0);
  const news = sitting.log.slice(from, sitting.told).slice(-NEWS);
  const over = view.result && !reveal;
  return h(
    "section.dock",
    {
      "aria-labelledby": "prompt",
      "aria-busy": sitting.busy,
      class: { mine: myMove, over, writing: !over && sitting.deskForm },
    },
    reveal
      ? h("p.outcome", {}, written(company, news.slice(0, -1).join(" ")))
      : h(
          "p.news",
          { "aria-hidden": true },
          news.toReversed().map((line) => h("span", {}, written(company, line))),
        ),
    h(
      "div.asking",
      {},
      h(
        "h2",
        { id: "prompt", tabindex: -1 },
        h("b", {}, written(company, state)),
        " ",
        written(company, detail),
      ),
      h("div.tools", {}, drawClock(sitting), drawTools(sitting)),
    ),
    over ? drawEnding(sitting) : drawMeans(sitting),
  );
}

/** @param {Sitting} sitting */
function drawMeans(sitting) {
  const { view, company, choice, myMove, me } = sitting;
  if (me && view.master !== null && view.status === "playing") return drawDesk(sitting);
  if (!myMove) return h("div.controls", {}, drawMeanwhile(sitting));
  return [
    drawControls({ company, choice }, view.scene ?? []),
    preferences().typing && drawTyping(sitting),
  ];
}

/** @param {Sitting} sitting */
function drawTools(sitting) {
  const { view, myMove, hinting } = sitting;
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
    myMove && view.hints && tool("bulb", hinting ? "Thinking…" : "Hint", () => sitting.hint()),
    view.can_undo && tool("undo", "Undo", () => sitting.undo()),
  ];
}

/** @param {Sitting} sitting */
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
 * @param {Sitting} sitting
 */
function drawMeanwhile(sitting) {
  const { view, reveal, me, now } = sitting;
  /** @type {(label: string, onclick: () => void, primary?: boolean) => Tag} */
  const button = (label, onclick, primary) =>
    h("button", { key: label, type: "button", onclick, class: { primary } }, label);
  const comeBack = () => sitting.alone(() => sitting.ask("DELETE", "stand-in"));
  if (reveal)
    return button(sitting.due ? "Go on to your move" : "Go on", () => sitting.goOn(), true);
  if (view.status !== "playing") return null;
  if (!me) return h("p.guide", {}, "You are watching. Secrets stay hidden until the game is over.");
  if (me.away) return button("Take my seat back", comeBack, true);
  const slow =
    view.to_act.some((seat) => view.seats[seat]?.bot) &&
    now - sitting.heardAt > SLOW_BOT + 3 * view.pace;
  return [
    view.sealed_move && button("Take it back", () => sitting.takeBack()),
    slow &&
      h(
        "p.guide",
        {},
        "The first time that bots play a game, they take a few seconds to learn it.",
      ),
  ];
}

/** @param {Sitting} sitting */
function drawTyping(sitting) {
  const onsubmit = submitted(async ({ move }, form) => (await sitting.play(move)) && form.reset());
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
      sitting.view.moves.slice(0, 500).map(({ text }) => h("option", { value: text })),
    ),
    h("button", {}, "Play"),
  );
}
