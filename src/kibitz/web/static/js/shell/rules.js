// The rules, one tap away on every page: a short "how to play", and then the whole rulebook.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { request } from "../api.js";
import { capitalise, formatValue } from "../words.js";
import { showDialog } from "./dialog.js";
import { attempt } from "./notices.js";

const HOW_TO_MOVE =
  "Tap a card, a space or a button to see what it would do. Nothing is sent until you tap it " +
  "again, or tap Confirm. With a mouse, point to see and click to play.";

/** @param {GameOption} option */
export const optionLabel = (option) => capitalise(option.name.replaceAll("_", " "));

/** @type {(game: Game, chosen?: Record<string, Setting>) => Tag} */
export const rulesButton = (game, chosen) =>
  h("button", { type: "button", onclick: () => showRules(game, chosen) }, icon("book"), "Rules");

/**
 * @param {Game} game
 * @param {Record<string, Setting>} [chosen] the options at this table
 */
export const showRules = (game, chosen) =>
  attempt(async () => {
    const path = `/client/games/${encodeURIComponent(game.name)}/rules`;
    /** @type {Prose[]} */
    const book = await request("GET", `${path}?table=${game.table ?? ""}`);
    const options = game.options.map((option) => [
      h(
        "dt",
        {},
        `${optionLabel(option)}: ${formatValue((chosen ?? {})[option.name] ?? option.default)}`,
      ),
      h("dd", {}, option.about),
    ]);
    const heading = h("h3", {}, chosen ? "Options at this table" : "Options");
    const steps = (game.how_to_play ?? []).map((step) => h("li", {}, step));
    const howToPlay = steps.length > 0 && [
      h("h3", {}, "How to play"),
      game.goal && h("p", {}, h("b", {}, "Goal: "), game.goal),
      h("ul", {}, steps),
      h("p.faint", {}, HOW_TO_MOVE),
      h("h3", {}, "The full rules"),
    ];
    showDialog(
      `${game.title}: rules`,
      h(
        "div.prose.rules",
        {},
        howToPlay,
        book.map(prose),
        options.length > 0 && [heading, h("dl", {}, options)],
      ),
    );
  });

/**
 * @param {Prose} node
 * @returns {Content}
 */
function prose(node) {
  if (typeof node === "string") return node;
  if (node.tag === "h1") return null; // The dialog has the title.
  const tag = node.tag.replace(/^h([2-5])$/, (_, level) => `h${Number(level) + 1}`);
  const link = /^https?:/.test(node.href ?? "") ? { href: node.href, target: "_blank" } : {};
  return h(tag, link, node.children.map(prose));
}
