// A board whose spaces run in a loop, with the rest of the scene inside it.

import { h } from "../dom.js";
import { drawDie } from "../pieces/counters.js";
import { badge } from "../pieces/seats.js";
import { arrowKeys } from "../shell/keys.js";
import { offering } from "../table/choice.js";
import { capital, listed, phrase, player, spoken, written } from "../words.js";

const SILENT = { "aria-hidden": true };

/** @typedef {import("./parts.js").Stage} Stage */

/**
 * @param {Stage} stage
 * @param {Ring} ring
 * @param {Content} within
 */
export function drawRing(stage, { spaces }, within) {
  const { choice } = stage;
  const side = Math.max(Math.ceil(spaces.length / 4), 4);
  // Up to three spare cells are left together, as the gap between a finish and a start.
  const stride = spaces.length > 12 ? 1 : (4 * side) / spaces.length;
  const cells = spaces.map((_, index) => cellOf(Math.floor(index * stride), side));
  const named = choice.previewed?.values.flat() ?? [];
  const at = choice.space ?? spaces.findIndex((space) => named.some((card) => card === space.card));
  const looked = /** @type {Space | undefined} */ (spaces[at]);
  const offers = spaces.map(({ card }, index) =>
    card === null ? undefined : choice.offerCard(card, null, `ring/${index}`),
  );
  const tabStop = looked
    ? at
    : Math.max(
        offers.findIndex((offer) => offer?.act),
        0,
      );
  const buttons = spaces.map((_, index) =>
    drawSpace(stage, spaces, index, offers[index], {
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
    h("div.within", {}, within, drawDetail(stage, spaces, looked)),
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
 * @param {Stage} stage
 * @param {Space[]} spaces
 * @param {number} index
 * @param {import("../table/choice.js").Offer | undefined} offer
 * @param {{cell: number[], tabbed: boolean, lit: boolean}} look
 */
function drawSpace({ company, choice }, spaces, index, offer, { cell, tabbed, lit }) {
  const space = spaces[index];
  const move = offer?.move ?? null;
  const mark = space.card !== null && choice.previewed?.marks?.[space.card];
  const button = offer?.act ? offering(choice, offer) : { class: {} };
  const look = () => choice.point(move, index);
  const action = move ? `${capital(phrase(company.game, move.verb, move.values))}. ` : "";
  const effect = move ? effectOf(move, spaces).join(", ") : "";
  const label = `${action || `${space.name}. `}${factsOf(space, spaces)} ${effect && `Effect: ${effect}.`}`;
  const mine = space.owner !== null && space.owner === company.seat;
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
        if (!offer?.act) choice.startAgain();
        offer?.act?.();
        choice.point(null, index);
      },
      onpointerenter: (/** @type {PointerEvent} */ event) =>
        event.pointerType === "touch" || look(),
      onpointerleave: (/** @type {PointerEvent} */ event) =>
        event.pointerType === "touch" || choice.point(null),
      onfocus: look,
      onblur: () => choice.space === index && choice.point(null),
    },
    h("span.unseen", {}, spoken(company, label)),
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
 * @param {Stage} stage
 * @param {Space[]} spaces
 * @param {Space | undefined} space
 */
function drawDetail({ company, choice }, spaces, space) {
  const move = choice.previewed;
  const title = space?.name ?? (move && capital(phrase(company.game, move.verb, move.values)));
  const playable = spaces.some(
    ({ card }) => card !== null && choice.offerCard(card, null, "")?.act,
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
    h("p", {}, written(company, space ? factsOf(space, spaces) : (move?.note ?? ""))),
    effect.length > 0 &&
      h(
        "p.effects",
        {},
        effect.map((one) => h("span", {}, written(company, one))),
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
    space.owner !== null && `held by ${player(space.owner)}`,
    space.value && `worth ${space.value}`,
    chips && `${chips} ${space.chips > 0 ? "blue" : "red"} chip${chips > 1 ? "s" : ""}`,
  ];
  const sentences = [
    facts.filter(Boolean).join(", "),
    space.note,
    space.pawns.length && `here: ${listed(space.pawns.map(player))}`,
    links.length && `links to ${listed(links)}`,
  ];
  return sentences.flatMap((text) => (text ? `${capital(text)}.` : [])).join(" ");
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
        `${marks[card ?? ""]} ${name}${owner === null ? "" : ` (${player(owner)})`}`,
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
