// Keeping the action bar at one height, so that the table above it never moves under a finger.

import { mostOnOneCell } from "../board/offers.js";
import { render } from "../dom.js";
import { sceneContext } from "../scene/context.js";
import { drawActionBar } from "./action-bar.js";
import { describe, longestDescriptions } from "./preview.js";

const MOST_STAGES = 24;
const WORTH_GIVING_BACK = 32; // pixels

/** @type {{height: number, width: number, measured: unknown[]}} */
let reserved = { height: 0, width: 0, measured: [] };

/**
 * Make the bar as tall as any tap could need it to be. Each stage that the move can reach is drawn
 * out of sight and measured. The bar then keeps its greatest height, so that the table also stays
 * still from one turn to the next, unless the table is so short of room that it hides something.
 * @param {Element} root
 * @param {import("./client.js").TableClient} client
 * @param {import("../scene/context.js").SceneContext} context
 */
export function reserveHeight(root, client, { viewpoint, builder, parts }) {
  const bar = root.querySelector(".action-bar");
  if (!(bar instanceof HTMLElement)) return;
  const { view, reveal } = client;
  const [width, measured] = [bar.offsetWidth, [builder, parts]];
  if (width !== reserved.width) reserved = { height: 0, width, measured: [] };
  if (view.master !== null || (view.result && !reveal)) reserved.height = 0;
  else if (measured.some((one, at) => one !== reserved.measured[at])) {
    const probe = Object.assign(document.createElement("div"), { className: "action-bar-probe" });
    bar.after(probe);
    let needed = 0;
    for (const stage of stagesOf(builder.copyWith({ given: [], verb: null, values: [] }))) {
      const context = sceneContext(viewpoint, stage, parts);
      for (const descriptions of [describe(context), longestDescriptions(context)]) {
        render(probe, drawActionBar(client, context, descriptions));
        needed = Math.max(needed, probe.getBoundingClientRect().height);
      }
    }
    probe.remove();
    const isWanted = client.myMove && root.querySelector(".scene[data-brief]");
    if (needed > reserved.height || (isWanted && reserved.height - needed > WORTH_GIVING_BACK))
      reserved.height = needed;
    reserved.measured = measured;
  }
  bar.style.setProperty("--reserved", `${Math.ceil(reserved.height)}px`);
}

/**
 * The stages of putting a move together: each step, and each part of each kind of move in it.
 * @param {import("./move-builder.js").MoveBuilder} start
 */
function stagesOf(start) {
  const stages = [start];
  for (const stage of stages) {
    if (stages.length > MOST_STAGES || stage.isBegun) continue;
    for (const verb of stage.openVerbs) {
      const { values } = longest(stage.matching(verb));
      stages.push(...values.map((_, at) => stage.copyWith({ verb, values: values.slice(0, at) })));
    }
    const among = mostOnOneCell(stage);
    if (among.length > 1) stages.push(stage.copyWith({ among, values: among[0].values }));
    const clauses = stage.moves.filter((move) => !stage.isLastStep(move));
    if (clauses.length) stages.push(stage.copyWith({ given: [...stage.given, longest(clauses)] }));
  }
  return stages;
}

/** @param {Move[]} moves */
const longest = (moves) => moves.reduce((a, b) => (b.text.length > a.text.length ? b : a));
