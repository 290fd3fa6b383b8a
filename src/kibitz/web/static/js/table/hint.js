// How the best few moves of a hint compare.

import { h } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { moveTitle, richText } from "../words.js";

/** @typedef {import("./move-builder.js").MoveBuilder} MoveBuilder */

/** @type {(builder: MoveBuilder, text: string) => string} */
const titleOf = (builder, text) =>
  builder
    .clausesOf(text)
    .map(({ verb, values, title }) => title ?? moveTitle(builder.game, verb, values))
    .join("; ");

/**
 * What a screen reader is told.
 * @param {MoveBuilder} builder
 * @param {Hint} hint
 */
export function hintInWords(builder, { move, measure, rated, note }) {
  const best = `Hint: ${titleOf(builder, move)}.`;
  const each = rated.map((one) => `${titleOf(builder, one.move)}, ${one.outlook}.`);
  return rated.length ? [best, `${measure}:`, ...each, note].join(" ").trim() : best;
}

/**
 * Pressing a move selects it.
 * @param {import("../scene/context.js").SceneContext} context
 * @param {Hint} hint
 */
export function drawHint({ viewpoint, builder }, hint) {
  const chosen = [...builder.given, builder.selected].map((move) => move?.text).join("; ");
  const rows = hint.rated.map(({ move, outlook }) =>
    h(
      "button.rated",
      { type: "button", "aria-pressed": move === chosen, onclick: () => builder.hint(hint, move) },
      h("b", {}, outlook),
      " ",
      h("span", {}, richText(viewpoint, titleOf(builder, move))),
    ),
  );
  return h(
    "div.tray.hint",
    {},
    h("section.paper", {}, h("h2", {}, hint.measure), rows, hint.note && h("p", {}, hint.note)),
    iconButton("close", "Close", { onclick: () => builder.closeHint() }),
  );
}
