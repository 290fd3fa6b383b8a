// Beside the table: the story so far, and table talk.

import { h, submitted } from "../dom.js";
import { seatColour } from "../pieces/seats.js";
import { attempt } from "../shell/notices.js";
import { written } from "../words.js";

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
  const { talk, view, me } = sitting;
  const onsubmit = submitted(async ({ text }, form) => {
    const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("text"));
    form.reset();
    if (!(await attempt(() => sitting.ask("POST", "talk", { text })))) input.value ||= text;
  });
  const remarks = talk
    .slice(-RECENT)
    .map(({ seat, name, text }) =>
      seat === null
        ? h("li.notice", {}, text)
        : h("li", {}, h("bdi.name", { style: seatColour(seat) }, name), " ", h("bdi", {}, text)),
    );
  const props = { name: "text", id: "remark", required: true, maxlength: 500, autocomplete: "off" };
  const form = h(
    "form.joined",
    { onsubmit },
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
