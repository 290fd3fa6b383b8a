// A board whose spaces run in a loop, with the rest of the scene inside it.

import { h } from "../dom.js";
import { drawDie } from "../pieces/counters.js";
import { badge } from "../pieces/seats.js";
import { arrowKeys } from "../shell/keyboard.js";
import { offering } from "../table/move-builder.js";
import { capitalise, listed, moveLabel, seatPlaceholder, spokenText, richText } from "../words.js";

const SILENT = { "aria-hidden": true };

/** @typedef {import("./parts.js").SceneContext} SceneContext */

/**
 * @param {SceneContext} context
 * @param {Ring} ring
 * @param {Content} within
 */
export function drawRing(context, { spaces }, within) {
  const { builder } = context;
  const side = Math.max(Math.ceil(spaces.length / 4), 4);
  // Up to three spare cells are left together, as the gap between a finish and a start.
  const stride = spaces.length > 12 ? 1 : (4 * side) / spaces.length;
  const cells = spaces.map((_, index) => cellOf(Math.floor(index * stride), side));
  const named = builder.previewed?.values.flat() ?? [];
  const at =
    builder.space ?? spaces.findIndex((space) => named.some((card) => card === space.card));
  const looked = /** @type {Space | undefined} */ (spaces[at]);
  const offers = spaces.map(({ card }, index) =>
    card === null ? undefined : builder.offerCard(card, null, `ring/${index}`),
  );
  const tabStop = looked
    ? at
    : Math.max(
        offers.findIndex((offer) => offer?.act),
        0,
      );
  const buttons = spaces.map((_, index) =>
    drawSpace(context, spaces, index, offers[index], {
      cell: cells[index],
      tabbed: index === tabStop,
      lit: index === at || (looked?.links.includes(index) ?? false),
    }),
  );
  // A line ends at the inner edge of a space, so as to cover none of it.
  const inside = (/** @type {number} */ n) => Math.min(Math.max(n + 0.5, 1), side);
  const lines = (looked?.links ?? [])
    .filter((to) => cells[to])
    .map((to) => {
      const [[x1, y1], [x2, y2]] = [cells[at].map(inside), cells[to].map(inside)];
      const bend = (side + 1) / 2;
      const [x, y] = [(x1 + x2 + bend) / 3, (y1 + y2 + bend) / 3];
      return h("path", { d: `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}` });
    });
  const viewBox = `0 0 ${side + 1} ${side + 1}`;
  return h(
    "div.ring",
    { style: { "--side": side + 1 } },
    h("svg.links", { viewBox, preserveAspectRatio: "none", "aria-hidden": true }, lines),
    h("div.within", {}, within, drawDetail(context, spaces, looked)),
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
 * @param {SceneContext} context
 * @param {Space[]} spaces
 * @param {number} index
 * @param {import("../table/move-builder.js").Offer | undefined} offer
 * @param {{cell: number[], tabbed: boolean, lit: boolean}} look
 */
function drawSpace({ viewpoint, builder }, spaces, index, offer, { cell, tabbed, lit }) {
  const space = spaces[index];
  const move = offer?.move ?? null;
  const mark = space.card !== null && builder.previewed?.marks?.[space.card];
  const button = offer?.act ? offering(builder, offer) : { class: {} };
  const look = () => builder.point(move, index);
  const action = move ? `${capitalise(moveLabel(viewpoint.game, move.verb, move.values))}. ` : "";
  const effect = move ? effectOf(move, spaces).join(", ") : "";
  const label = `${action || `${space.name}. `}${factsOf(space, spaces)} ${effect && `Effect: ${effect}.`}`;
  const mine = space.owner !== null && space.owner === viewpoint.seat;
  return h(
    "button.space",
    {
      ...button,
      key: index,
      type: "button",
      tabindex: tabbed ? 0 : -1,

      class: {
        ...button.class,
        lit: lit || mark,
        mine,
        plain: !(space.card || space.colour || space.value || space.chips) && space.owner === null,
        barred: offer && !offer.act,
      },
      style: {
        "grid-column": cell[0] + 1,
        "grid-row": cell[1] + 1,
        "--band": space.colour || null,
      },
      onclick: () => {
        if (!offer?.act) builder.startAgain();
        offer?.act?.();
        builder.point(null, index);
      },
      onpointerenter: (/** @type {PointerEvent} */ event) =>
        event.pointerType === "touch" || look(),
      onpointerleave: (/** @type {PointerEvent} */ event) =>
        event.pointerType === "touch" || builder.point(null),
      onfocus: look,
      onblur: () => builder.space === index && builder.point(null),
    },
    h("span.unseen", {}, spokenText(viewpoint, label)),
    h("span.band", {}, space.die !== null && drawDie(space.die, 0)),
    h("span.title", SILENT, space.name),
    h("span.short", SILENT, shortName(space, spaces)),
    space.pawns.length > 0 && h("span.pawns", SILENT, space.pawns.map(badge)),
    h(
      "span.foot",
      SILENT,
      space.owner !== null && badge(space.owner),
      h("span.worth", {}, space.value),
      h(
        "span.tokens",
        { "data-value": `ring/${index}` },
        space.chips !== 0 &&
          h(`span.token.${space.chips > 0 ? "blue" : "red"}`, {}, signed(space.chips)),
      ),
    ),
    mark && h("span.mark", SILENT, mark),
  );
}

/**
 * What the space or the move that is pointed at amounts to. A screen reader has it from the button.
 * @param {SceneContext} context
 * @param {Space[]} spaces
 * @param {Space | undefined} space
 */
function drawDetail({ viewpoint, builder }, spaces, space) {
  const move = builder.previewed;
  const title =
    space?.name ?? (move && capitalise(moveLabel(viewpoint.game, move.verb, move.values)));
  const playable = spaces.some(
    ({ card }) => card !== null && builder.offerCard(card, null, "")?.act,
  );
  const idle = playable
    ? "Pick a space to move there. Pointing at it, or a first tap, shows the effect."
    : "Point at a space, or tap it, to see more.";
  if (!title) return h("div.detail.idle", {}, idle);
  const effect =
    move && (!space || move.values.flat().includes(space.card ?? "")) ? effectOf(move, spaces) : [];
  return h(
    "div.detail",
    { "aria-hidden": true, style: { "--band": space?.colour || null } },
    h("b.detail-title", {}, title),
    h("p", {}, richText(viewpoint, space ? factsOf(space, spaces) : (move?.note ?? ""))),
    effect.length > 0 &&
      h(
        "p.effects",
        {},
        effect.map((one) => h("span", {}, richText(viewpoint, one))),
      ),
  );
}

/**
 * @param {Space} space
 * @param {Space[]} spaces
 */
function factsOf(space, spaces) {
  const links = space.links.flatMap((index) => spaces[index]?.name ?? []);
  const chips = Math.abs(space.chips);
  const facts = [
    space.group,
    space.owner !== null && `held by ${seatPlaceholder(space.owner)}`,
    space.value && `worth ${space.value}`,
    chips && `${chips} ${space.chips > 0 ? "blue" : "red"} chip${chips > 1 ? "s" : ""}`,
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
 * @param {Move} move
 * @param {Space[]} spaces
 */
const effectOf = ({ marks = {} }, spaces) =>
  spaces
    .filter(({ card }) => card !== null && Object.hasOwn(marks, card))
    .map(
      ({ card, name, owner }) =>
        `${marks[card ?? ""]} ${name}${owner === null ? "" : ` (${seatPlaceholder(owner)})`}`,
    );

/**
 * For a phone: the start of its first word, or its initials if another name starts the same way.
 * @param {Space} space
 * @param {Space[]} spaces
 */
function shortName({ name }, spaces) {
  const start = (/** @type {string} */ text) => text.split(" ")[0].replace(/^(.{5})..+/, "$1");
  const shared = spaces.some((other) => other.name !== name && start(other.name) === start(name));
  const [first, ...rest] = name.split(" ");
  return shared && rest.length
    ? `${first.slice(0, 2)} ${rest.at(-1 - Number(first.endsWith(".")))?.slice(0, 2) ?? ""}`
    : start(name);
}

/** @param {number} count */
const signed = (count) => (count > 0 ? `+${count}` : `−${-count}`);
