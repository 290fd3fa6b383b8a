// /t/ID/replay: a finished game, step by step, with every card shown.

import { byId, changed, h, render } from "../dom.js";
import { icon, iconButton } from "../pieces/icons.js";
import { withMotion } from "../scene/motion.js";
import { drawScene } from "../scene/scene.js";
import { fetchGames, gameNamed, request } from "../server.js";
import { drawBar } from "../shell/bar.js";
import { announce, attempt, showInTab } from "../shell/notices.js";
import { showRules } from "../shell/rules.js";
import { Choice } from "../table/choice.js";
import { recordLink } from "../table/ending.js";
import { verdict } from "../table/headline.js";
import { player, spoken, written } from "../words.js";

/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {string} id */
export async function showReplay(id) {
  /** @type {(step: number) => Promise<Frame>} */
  const fetchFrame = (step) => request("GET", `/client/tables/${id}/replay/${step}`);
  /** @type {[Game[], View, Frame]} */
  let [games, view, frame] = await Promise.all([
    fetchGames(),
    request("GET", `/api/tables/${id}`),
    fetchFrame(0),
  ]);
  const game = gameNamed(games, view.game);
  const company = { game, seats: view.seats, seat: null };
  const last = frame.steps - 1;
  let [step, wanted, fetching, running, timer] = [0, 0, false, false, 0];

  const lines = () => [
    ...frame.log.map(({ text, to }) => (to === null ? text : `(To ${player(to)}) ${text}`)),
    ...(step === last && view.result ? [verdict(view.result)] : []),
  ];

  /** One request at a time: dragging the slider skips the steps that it passes. */
  const goTo = async (/** @type {number} */ target, run = false) => {
    clearTimeout(timer);
    [wanted, running] = [Math.min(Math.max(target, 0), last), run];
    if (fetching) return;
    fetching = true;
    await attempt(async () => {
      while (step !== wanted) {
        const next = wanted;
        [frame, step] = [await fetchFrame(next), next];
        withMotion(byId("page"), draw);
      }
    });
    for (const line of lines()) announce(spoken(company, line));
    [fetching, running] = [false, running && step === wanted && step < last];
    if (running) timer = setTimeout(() => goTo(step + 1, true), 900 + 400 * frame.log.length);
    draw();
  };

  const draw = () => {
    const winners = step === last ? view.result?.winners : [];
    const slider = h("input", {
      type: "range",
      min: 0,
      max: last,
      value: wanted,
      "aria-label": "Step",
      oninput: changed((input) => goTo(Number(input.value))),
    });
    const toggle = () => (running ? goTo(step) : goTo(step < last ? step + 1 : 0, true));
    const dock = h(
      "section.dock",
      { "aria-labelledby": "prompt" },
      h("p.outcome", {}, written(company, lines().join(" "))),
      h(
        "div.asking",
        {},
        h("h2", { id: "prompt" }, h("b", {}, `Step ${step} of ${last}.`), " Every hand is shown."),
      ),
      h(
        "div.controls",
        {},
        h(
          "div.control.stepper",
          {},
          iconButton("first", "Start", { onclick: () => goTo(0) }),
          iconButton("back", "Back", { onclick: () => goTo(wanted - 1) }),
          iconButton(running ? "pause" : "play", running ? "Pause" : "Play", { onclick: toggle }),
          iconButton("next", "Next", { onclick: () => goTo(wanted + 1) }),
          iconButton("last", "End", { onclick: () => goTo(last) }),
          slider,
        ),
        h("a.button", { href: `/t/${id}` }, "Back to the table"),
        recordLink(id),
      ),
    );
    const scene = drawScene({ company, choice }, frame.scene, { toAct: frame.to_act, winners });
    render(byId("page"), h("div.table.alone", {}, h("div.playing", {}, scene, dock)));
  };
  const choice = new Choice(game, [], draw);

  addEventListener("resize", draw);
  addEventListener("keydown", (event) => {
    const taken = event.defaultPrevented || document.querySelector("dialog[open], input:focus");
    if (event.key in KEYS && !taken && !event.altKey) goTo(wanted + KEYS[event.key]);
  });
  const rules = h(
    "button",
    { type: "button", onclick: () => showRules(game, view.options) },
    icon("book"),
    "Rules",
  );
  drawBar({ title: `${game.title}: replay`, buttons: rules });
  showInTab(`${game.title}: replay · Kibitz`, false);
  draw();
}
