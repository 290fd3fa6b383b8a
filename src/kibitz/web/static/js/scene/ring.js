// A board whose spaces run in a loop, with the rest of the scene inside it.

import { h } from "../dom.js";
import { drawDie } from "../pieces/counters.js";
import { badge } from "../pieces/seats.js";
import { arrowKeys } from "../shell/keyboard.js";
import { offerButton } from "../table/move-builder.js";
import { capitalise, listed, moveTitle, plural, seatPlaceholder, spokenText } from "../words.js";

const SILENT = { "aria-hidden": true };

/** @typedef {import("./context.js").SceneContext} SceneContext */

/** @type {(context: SceneContext, ring: Ring, index: number) => string} */
export const spaceId = ({ parts }, ring, index) => `space ${parts.indexOf(ring)} ${index}`;

/**
 * @param {SceneContext} context
 * @param {Ring} ring
 * @param {Content} inside
 */
export function drawRing(context, ring, inside) {
  const [{ builder, cardVerbs }, { spaces }] = [context, ring];
  const side = Math.max(Math.ceil(spaces.length / 4), 4);
  // Up to three spare cells are left together, as the gap between a finish and a start.
  const stride = spaces.length > 12 ? 1 : (4 * side) / spaces.length;
  const cells = spaces.map((_, index) => cellOf(Math.floor(index * stride), side));
  const named = builder.previewed?.values.flat() ?? [];
  const at = spaces.findIndex(
    ({ card }, index) =>
      builder.inspected === spaceId(context, ring, index) || named.some((one) => one === card),
  );
  const links = spaces[at]?.links.filter((to) => cells[to]) ?? [];
  const verb = cardVerbs.get(ring);
  const offers = spaces.map(({ card }, index) =>
    card === null || verb === undefined ? null : builder.offerCard(verb, card, `ring/${index}`),
  );
  const firstPlayable = offers.findIndex((offer) => offer?.act);
  const tabStop = at >= 0 ? at : Math.max(firstPlayable, 0);
  const buttons = spaces.map((_, index) =>
    drawSpace(context, ring, index, offers[index], {
      cell: cells[index],
      tabbed: index === tabStop,
      lit: index === at || links.includes(index),
    }),
  );
  // A line ends at the inner edge of a space, so as to cover none of it.
  const edge = (/** @type {number} */ n) => Math.min(Math.max(n + 0.5, 1), side);
  const lines = links.map((to) => {
    const [[x1, y1], [x2, y2]] = [cells[at].map(edge), cells[to].map(edge)];
    const bend = (side + 1) / 2;
    const [x, y] = [(x1 + x2 + bend) / 3, (y1 + y2 + bend) / 3];
    return h("path", { d: `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}` });
  });
  const viewBox = `0 0 ${side + 1} ${side + 1}`;
  return h(
    "div.ring",
    { style: { "--side": side + 1 } },
    h("svg.links", { viewBox, preserveAspectRatio: "none", ...SILENT }, lines),
    inside,
    h(
      "div.spaces",
      { role: "group", "aria-label": "The board. Arrow keys go round it.", onkeydown: arrowKeys },
      buttons,
    ),
  );
}

/**
 * The column and row of a step, going clockwise from the bottom right.
 * @param {number} step
 * @param {number} side
 */
function cellOf(step, side) {
  const along = step % side;
  const back = side - along;
  return [
    [back, side],
    [0, back],
    [along, 0],
    [side, along],
  ][Math.floor(step / side)];
}

/**
 * Each thing on a space has its own line, so that nothing covers its name.
 * @param {SceneContext} context
 * @param {Ring} ring
 * @param {number} index
 * @param {import("../table/move-builder.js").Offer | null} offer
 * @param {{cell: number[], tabbed: boolean, lit: boolean}} look
 */
function drawSpace(context, ring, index, offer, { cell, tabbed, lit }) {
  const [{ viewpoint, builder }, space] = [context, ring.spaces[index]];
  const { card, owner, chips, pawns } = space;
  const move = offer?.move;
  const mark = card !== null && builder.previewed?.marks?.[card];
  const button = offerButton(builder, offer ?? {}, spaceId(context, ring, index));
  const title = move ? moveTitle(viewpoint.game, move.verb, move.values) : space.name;
  const effects = markedSpaces(ring, move).map(({ mark, space }) => `${mark} ${space.name}`);
  const effect = effects.length ? `Effect: ${effects.join(", ")}.` : "";
  const label = [`${title}.`, space.barred, factsOf(ring, space), effect, move?.warning];
  const plain = !(card || space.colour || space.value || chips) && owner === null;
  const signed = chips > 0 ? `+${chips}` : `−${-chips}`;
  return h(
    "button.space",
    {
      ...button,
      key: index,
      tabindex: tabbed ? 0 : -1,
      "aria-disabled": null, // A space can always be read.
      class: {
        ...button.class,
        lit: lit || mark,
        mine: owner !== null && owner === viewpoint.seat,
        plain,
        barred: space.barred || (offer && !offer.act),
      },
      style: {
        "grid-column": cell[0] + 1,
        "grid-row": cell[1] + 1,
        "--band": space.colour || null,
        "--letters": longerLine(space.name),
      },
    },
    h("span.unseen", {}, spokenText(viewpoint, label.filter(Boolean).join(" "))),
    h("span.band", {}, space.die !== null && drawDie(space.die, 0)),
    h("span.full-name", SILENT, space.name),
    h(
      "span.short-name",
      SILENT,
      plain ? space.name.replace(/(\S{4})\S{3,}/g, "$1.") : shortName(ring, space),
    ),
    pawns.length > 0 && h("span.pawns", SILENT, pawns.map(badge)),
    h(
      "span.foot",
      {
        ...SILENT,
        class: { marked: mark, empty: !(mark || space.value || chips) && owner === null },
      },
      owner !== null && badge(owner),
      mark ? h("span.mark", {}, mark) : h("span.worth", {}, space.value),
      h(
        "span.tokens",
        { "data-value": `ring/${index}` },
        chips !== 0 && h(`span.token.${chips > 0 ? "blue" : "red"}`, {}, signed),
      ),
    ),
  );
}

/**
 * The length of the longer line, when a name is broken into two as evenly as it can be.
 * @param {string} name
 */
function longerLine(name) {
  const breaks = [...name.matchAll(/ /g)].map(({ index }) =>
    Math.max(index, name.length - index - 1),
  );
  return Math.min(name.length, ...breaks);
}

/**
 * All that is known of a space, in sentences.
 * @param {Ring} ring
 * @param {Space} space
 */
export function factsOf({ spaces }, space) {
  const links = space.links.flatMap((index) => spaces[index]?.name ?? []);
  const facts = [
    space.group,
    space.owner !== null && `held by ${seatPlaceholder(space.owner)}`,
    space.value && `worth ${space.value}`,
    space.chips && plural(Math.abs(space.chips), space.chips > 0 ? "blue chip" : "red chip"),
  ];
  const sentences = [
    facts.filter(Boolean).join(", "),
    space.note,
    space.pawns.length && `here: ${listed(space.pawns.map(seatPlaceholder))}`,
    links.length && `links to ${listed(links)}`,
  ];
  return sentences.flatMap((text) => (text ? `${capitalise(text)}.` : [])).join(" ");
}

/**
 * The spaces that a move would mark.
 * @param {Ring} ring
 * @param {Move} [move]
 */
export const markedSpaces = ({ spaces }, { marks = {} } = /** @type {Move} */ ({})) =>
  spaces.flatMap((space) =>
    space.card !== null && Object.hasOwn(marks, space.card)
      ? { mark: marks[space.card], space }
      : [],
  );

/**
 * A name for a phone. It is the start of the first word, unless another name starts the same way,
 * and then it is the start of two words.
 * @param {Ring} ring
 * @param {Space} space
 */
export function shortName({ spaces }, { name }) {
  const start = (/** @type {string} */ text) => text.split(" ")[0].slice(0, 5);
  const shared = spaces.some((other) => other.name !== name && start(other.name) === start(name));
  const [first, ...rest] = name.split(" ");
  return shared && rest.length
    ? `${first.slice(0, 2)} ${rest.at(-1 - Number(first.endsWith(".")))?.slice(0, 2) ?? ""}`
    : start(name);
}
