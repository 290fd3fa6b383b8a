// Stepping through a game that is over, with every card shown.

import { byId, changed, h, render } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { sceneContext } from "../scene/context.js";
import { fitScene } from "../scene/fit.js";
import { withMotion } from "../scene/motion.js";
import { drawScene } from "../scene/scene.js";
import { announce, attempt } from "../shell/notices.js";
import { seatPlaceholder, seatsNamedIn, spokenText } from "../words.js";
import { MoveBuilder } from "./move-builder.js";
import { drawHeadline, drawNews, verdict } from "./headline.js";
import { describe, drawDescription, drawTray } from "./preview.js";

/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Draw the replay in the page, and give a function that stops it.
 * @param {Viewpoint} viewpoint
 * @param {{first: Frame, fetchFrame: (step: number) => Promise<Frame>, result: Result | null}} game
 * @param {Content} [links]
 */
export function showReplayViewer(viewpoint, { first, fetchFrame, result }, links) {
  let frame = first;
  const last = frame.steps - 1;
  let [step, wanted, fetching, running, timer] = [0, 0, false, false, 0];

  const lines = () => [
    ...frame.log.map(({ text, to }) =>
      to === null ? text : `(To ${seatPlaceholder(to)}) ${text}`,
    ),
    ...(step === last && result ? [verdict(result, frame.winning_team, null)] : []),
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
    for (const line of lines()) announce(spokenText(viewpoint, line));
    [fetching, running] = [false, running && step === wanted && step < last];
    if (running) timer = setTimeout(() => goTo(step + 1, true), 900 + 400 * frame.log.length);
    draw();
  };

  const draw = () => {
    const winners = step === last ? result?.winners : [];
    const slider = h("input", {
      type: "range",
      min: 0,
      max: last,
      value: wanted,
      "aria-label": "Step",
      oninput: changed((input) => goTo(Number(input.value))),
    });
    const toggle = () => (running ? goTo(step) : goTo(step < last ? step + 1 : 0, true));
    const context = sceneContext(viewpoint, builder, frame.scene);
    const [description] = describe(context);
    const bar = h(
      "section.action-bar.replay",
      { "aria-labelledby": "prompt" },
      drawHeadline(viewpoint, {
        state: `Step ${step} of ${last}.`,
        detail: "Every hand is shown.",
      }),
      h(
        "div.controls",
        {},
        h(
          "div.control.steps",
          {},
          iconButton("first", "Start", { onclick: () => goTo(0) }),
          iconButton("back", "Back", { onclick: () => goTo(wanted - 1) }),
          iconButton(running ? "pause" : "play", running ? "Pause" : "Play", { onclick: toggle }),
          iconButton("next", "Next", { onclick: () => goTo(wanted + 1) }),
          iconButton("last", "End", { onclick: () => goTo(last) }),
          slider,
        ),
        links,
      ),
      h(
        "div.messages",
        {},
        description ? drawDescription(viewpoint, description) : drawNews(viewpoint, lines()),
      ),
    );
    const named = seatsNamedIn(viewpoint, lines().at(-1) ?? "");
    const scene = drawScene(context, { toAct: frame.to_act, winners, named });
    render(byId("page"), h("div.play-area", {}, scene, drawTray(context), bar));
    fitScene(byId("page"), context);
  };
  const builder = new MoveBuilder(viewpoint.game, [], draw);

  const listening = new AbortController();
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const covered = document.querySelector("#dialog[open], input:focus");
    const taken = event.defaultPrevented || event.altKey || covered;
    if (event.key in KEYS && !taken) goTo(wanted + KEYS[event.key]);
  };
  addEventListener("resize", draw, listening);
  addEventListener("keydown", onKey, listening);
  draw();
  return () => {
    listening.abort();
    clearTimeout(timer);
  };
}
