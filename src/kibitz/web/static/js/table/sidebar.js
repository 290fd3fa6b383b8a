// Beside the table: the story so far, and table talk.

import { h, submitted } from "../dom.js";
import { seatColour } from "../pieces/seats.js";
import { attempt } from "../shell/notices.js";
import { nameOf, player, written } from "../words.js";

/** @typedef {import("./sitting.js").Sitting} Sitting */

const RECENT = 150; // lines, until the rest is asked for
let whole = false;
/** @type {{key: unknown[], tag: Tag} | undefined} A long story is too much to redraw on each hover. */
let lastStory;

/** @param {Sitting} sitting */
export function drawStory(sitting) {
  const { company, log, told, newsFrom } = sitting;
  const key = [sitting.view, told, newsFrom, whole];
  if (lastStory?.key.every((part, at) => part === key[at])) return lastStory.tag;
  const from = whole ? 0 : Math.max(told - RECENT, 0);
  const showAll = () => {
    whole = true;
    sitting.redraw();
  };
  const lines = log
    .slice(from, told)
    .map((line, at) =>
      h("li", { key: from + at, class: { fresh: from + at >= newsFrom } }, written(company, line)),
    );
  const earlier =
    from > 0 && h("button", { type: "button", onclick: showAll }, "Show earlier lines");
  const tag = feed("story", "Story", [earlier, h("ol", {}, lines)]);
  lastStory = { key, tag };
  return tag;
}

/** @param {Sitting} sitting */
export function drawTalk(sitting) {
  const { talk, view, me, company } = sitting;
  const onsubmit = submitted(async ({ text, to }, form) => {
    const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("text"));
    input.value = "";
    if (!(await attempt(() => sitting.ask("POST", "talk", { text, to: to ? Number(to) : null }))))
      input.value ||= text;
  });
  const remarks = talk
    .slice(-RECENT)
    .map(({ seat, name, text, to }) =>
      seat === null
        ? h("li.notice", {}, text)
        : h(
            "li",
            { class: { whisper: to !== null } },
            h(
              "bdi.name",
              { style: seatColour(seat) },
              sitting.game.roles[seat] ? nameOf(company, seat) : name,
            ),
            to !== null && h("i", {}, written(company, ` privately to ${player(to)}:`)),
            " ",
            h("bdi", {}, text),
          ),
    );
  const props = { name: "text", id: "remark", required: true, maxlength: 500, autocomplete: "off" };
  const people = [...view.seats.keys()].filter(
    (seat) => seat !== view.seat && !view.seats[seat]?.bot,
  );
  const audience =
    view.status === "playing" &&
    people.length > 0 &&
    h(
      "select",
      { name: "to", "aria-label": "Who hears it" },
      h("option", { value: "" }, "To everyone"),
      people.map((seat) => h("option", { value: seat }, `Privately to ${nameOf(company, seat)}`)),
    );
  const form = h(
    "form.joined",
    { onsubmit },
    audience,
    h("input", { ...props, "aria-label": "Say something", placeholder: "Say something" }),
    h("button", {}, "Send"),
  );
  const watching = view.spectators > 0 && h("span.faint", {}, ` · ${view.spectators} watching`);
  const said = remarks.length ? h("ol", {}, remarks) : h("p.faint", {}, "Nothing said yet.");
  return feed("talk", ["Table talk", watching], said, me && form);
}

/**
 * Its styles keep it scrolled to the end, unless the reader has scrolled back.
 * @param {string} name
 * @param {Content} title
 * @param {Content} lines
 * @param {Content} [footer]
 */
const feed = (name, title, lines, footer) =>
  h(
    `section.feed.${name}`,
    {},
    h("h2", { id: `${name}-title` }, title),
    h(
      "div.lines",
      { tabindex: 0, role: "group", "aria-labelledby": `${name}-title` },
      h("div", {}, lines),
    ),
    footer,
  );
