// Beside the table: the story so far, and table talk.

import { changed, h, submitted } from "../dom.js";
import { seatColour } from "../pieces/seats.js";
import { attempt, toast } from "../shell/notices.js";
import { nameOf, seatPlaceholder, richText } from "../words.js";
import { markReadWhenSeen, scrollToUnread, unreadRemarks } from "./unread.js";

/** @typedef {import("./client.js").TableClient} TableClient */

const RECENT = 150; // This many lines are shown until earlier ones are asked for.
let showWholeStory = false;
/** @type {{key: unknown[], tag: Tag} | undefined} It is cached, since a long story is slow to draw. */
let lastStory;
/** @type {number | undefined} The first remark that is shown, if the talk is long. */
let talkFrom;
/** @type {Set<number> | undefined} Remarks that were unread on arrival stay marked as new. */
let missed;

/** @param {TableClient} client */
export function drawStory(client) {
  const { viewpoint, log, told, newsFrom } = client;
  const key = [client.view, told, newsFrom, showWholeStory];
  if (lastStory?.key.every((part, at) => part === key[at])) return lastStory.tag;
  const from = showWholeStory ? 0 : Math.max(told - RECENT, 0);
  const showAll = () => {
    showWholeStory = true;
    client.redraw();
  };
  const lines = log
    .slice(from, told)
    .map((line, at) =>
      h(
        "li",
        { key: from + at, class: { fresh: from + at >= newsFrom } },
        richText(viewpoint, line),
      ),
    );
  const earlier =
    from > 0 && h("button", { type: "button", onclick: showAll }, "Show earlier lines");
  const tag = feed("story", "Story", [earlier, h("ol", {}, lines)]);
  lastStory = { key, tag };
  return tag;
}

/** @param {TableClient} client */
export function drawTalk(client) {
  const { talk, view, me } = client;
  const unread = new Set(unreadRemarks(client));
  if (unread.size) markReadWhenSeen(client);
  if (client.heardAt) missed ??= unread;
  if (talk.length > RECENT) talkFrom ??= Math.min(talk.length - RECENT, ...unread);
  const from = talkFrom ?? 0;
  const remarks = talk.slice(from).map((remark, offset) => {
    const at = from + offset;
    const classes = { notice: remark.seat === null, whisper: remark.to !== null };
    return h(
      "li",
      { key: at, class: { ...classes, new: missed?.has(at) } },
      drawRemark(client, remark, at),
      unread.has(at) && h("span", { "data-unread": at }),
    );
  });
  const showEarlier = () => {
    talkFrom = Math.max(from - RECENT, 0);
    client.redraw();
  };
  const earlier =
    from > 0 && h("button", { type: "button", onclick: showEarlier }, "Show earlier talk");
  const title = [
    "Table talk",
    view.spectators > 0 && h("span.faint", {}, ` · ${view.spectators} watching`),
    unread.size > 0 &&
      h("button.link", { type: "button", onclick: scrollToUnread }, `${unread.size} unread`),
  ];
  const said = remarks.length ? h("ol", {}, remarks) : h("p.faint", {}, "Nothing said yet.");
  return feed("talk", title, [earlier, said], me && drawTalkForm(client));
}

/**
 * @param {TableClient} client
 * @param {Remark} remark
 * @param {number} index
 */
function drawRemark({ view, game, viewpoint }, { seat, name, text, to }, index) {
  if (seat === null) return text;
  const hasLeft = index < (view.seats[seat]?.since ?? Infinity);
  return [
    hasLeft
      ? h("span.former", {}, h("bdi", {}, name), " (left)")
      : h(
          "bdi.name",
          { style: seatColour(seat) },
          game.roles[seat] ? nameOf(viewpoint, seat) : name,
        ),
    to !== null && h("i", {}, richText(viewpoint, ` privately to ${seatPlaceholder(to)}:`)),
    " ",
    h("bdi", {}, text),
  ];
}

/**
 * The audience is read from the draft, never from the page, so no redraw can change it.
 * @param {TableClient} client
 */
function drawTalkForm(client) {
  const { view, viewpoint, drafts, redraw } = client;
  const draft = () => ({ text: "", to: "", ...drafts.get("talk") });
  const edit = (/** @type {Record<string, string>} */ changes) => {
    drafts.set("talk", { ...draft(), ...changes });
    redraw();
  };
  const onsubmit = submitted(async () => {
    const { text, to } = draft();
    edit({ text: "" });
    if (await attempt(() => client.ask("POST", "talk", { text, to: to ? Number(to) : null })))
      return;
    if (!draft().text) edit({ text, to });
    else if (draft().to === to) edit({ text: `${text} ${draft().text}` });
    else toast(`This was not sent: ${text}`);
  });
  const { text, to } = draft();
  const people = [...view.seats.keys()].filter(
    (seat) => seat !== view.seat && !view.seats[seat]?.bot,
  );
  const audience =
    view.decision > 0 &&
    people.length > 0 &&
    h(
      "select",
      {
        name: "to",
        value: to,
        "aria-label": "Who hears it",
        class: { whisper: to },
        onchange: changed(({ value }) => edit({ to: value })),
      },
      h("option", { value: "" }, "To everyone"),
      people.map((seat) =>
        h("option", { value: String(seat) }, `Privately to ${nameOf(viewpoint, seat)}`),
      ),
    );
  const box = h("input", {
    name: "text",
    id: "remark",
    value: text,
    required: true,
    maxlength: 500,
    autocomplete: "off",
    "aria-label": "Say something",
    placeholder: "Say something",
    oninput: changed(({ value }) => edit({ text: value })),
  });
  return h("form.joined", { onsubmit }, audience, box, h("button", {}, "Send"));
}

/**
 * A scrolling list of lines. Its styles keep it scrolled to the end until the reader scrolls back.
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
