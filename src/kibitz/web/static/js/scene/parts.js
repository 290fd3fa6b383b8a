// The small parts of a scene: rows, stacks, counters, charts, chips, dice, tracks and papers.

import { h } from "../dom.js";
import { describedCard, drawBack, drawBothForms, isStandard, spokenCard } from "../pieces/cards.js";
import { drawChips, drawDie } from "../pieces/counters.js";
import { arrowKeys } from "../shell/keyboard.js";
import { offerButton, pointable } from "../table/move-builder.js";
import { capitalise, formatValue, plural, richText, spokenText } from "../words.js";
import { positionOffer, verbFor } from "./context.js";
import { recordOffer } from "./record-offers.js";

/** @typedef {import("./context.js").SceneContext} SceneContext */

const LONG_ROW = 9; // In a longer row, or a minor one, copies of a designer's card are drawn as one.
const LONG_HAND = 5; // A main row is drawn large, so its copies are drawn as one sooner.
const LONG_PAPER = 2; // lines

/** A part that is only a label and a value. */
export const isFigure = (/** @type {Part} */ { kind }) => kind === "counter" || kind === "track";

/**
 * Stacks of one group lie together, under its name.
 * @param {SceneContext} context
 * @param {Part[]} parts
 * @param {string} owner
 * @param {boolean} [isMinor] whether they are among the things that a panel draws small
 */
export function drawParts(context, parts, owner, isMinor = false) {
  const groupOf = (/** @type {Part} */ part) => (part.kind === "stack" && part.group) || "";
  const only = new Set(parts.map(groupOf).filter(Boolean)).size === 1;
  return parts.flatMap((part, at) => {
    const group = groupOf(part);
    if (!group) return drawPart(context, part, owner, isMinor) ?? [];
    if (parts.findIndex((other) => groupOf(other) === group) < at) return [];
    const stacks = parts
      .filter((other) => groupOf(other) === group)
      .map((stack) => drawPart(context, stack, `${owner}/${group}`, isMinor));
    return h(
      "div.captioned.market",
      { key: `${owner}/${group}`, role: "group", "aria-label": group, class: { only } },
      h("div.stacks", {}, stacks),
      caption(context.viewpoint, group),
    );
  });
}

/**
 * @param {SceneContext} context
 * @param {Part} part
 * @param {string} owner
 * @param {boolean} isMinor
 */
function drawPart(context, part, owner, isMinor) {
  if (!("label" in part)) return null;
  const { viewpoint, builder } = context;
  const place = `${owner}/${part.label}`;
  /** @type {(picture: Content, value: Setting, more?: Content) => Tag} */
  const figure = (picture, value, more) =>
    h(
      `div.figure.${part.kind}`,
      { key: place },
      picture,
      h(
        "span.reading",
        {},
        h("span.label", {}, richText(viewpoint, part.label)),
        " ",
        h("b", { "data-value": place }, richText(viewpoint, formatValue(value))),
        more,
      ),
    );
  switch (part.kind) {
    case "row":
      return drawRow(context, part, place, isMinor);
    case "stack":
      return drawStack(context, part, place);
    case "paper": {
      const open = { type: "button", onclick: () => builder.inspect(`paper ${part.label}`) };
      const folded = h("button.unfold", open, richText(viewpoint, part.label), "…");
      return drawPaper(viewpoint, part, part.lines.length > LONG_PAPER && folded);
    }
    case "counter":
      return figure(null, part.value);
    case "chart": {
      const drawEntry = (/** @type {string[]} */ [key, value]) =>
        h(
          "div",
          { key },
          h("dt", {}, richText(viewpoint, key)),
          h("dd", { "data-value": `${place}/${key}` }, richText(viewpoint, value)),
        );
      const props = { key: place, role: "group", "aria-label": spokenText(viewpoint, part.label) };
      const lines = linesOf(part.entries).map((line) => h("dl.chart", {}, line.map(drawEntry)));
      return h(
        "div.captioned",
        props,
        lines.length ? lines : "none",
        caption(viewpoint, part.label),
      );
    }
    case "chips":
      return figure(drawChips(part.count), part.count);
    case "track": {
      const style = { "--done": Math.min(part.value / (part.limit || 1), 1) };
      const done = h(part.danger ? "span.gauge" : "span.progress", { style });
      return figure(done, part.value, ` of ${formatValue(part.limit)}`);
    }
    case "dice": {
      const dice = part.faces.map((face) => drawDie(face, part.sides));
      const label = `${part.label}: ${part.faces.join(", ") || "not rolled"}`;
      const picture = h("span.throw", { "data-value": place, "data-faces": label }, dice);
      const thing = drawWhole(context, part.verb, label, picture);
      return h("div.captioned", { key: place }, thing, caption(viewpoint, part.label));
    }
  }
}

/**
 * A chart whose keys are many co-ordinates has a line for each value of the first of them.
 * @param {Chart["entries"]} entries
 */
function linesOf(entries) {
  const firsts = entries.map(([key]) => Number(/^\((-?\d+), ?-?\d+\)$/.exec(key)?.[1]));
  const lines = [...new Set(firsts)].sort((a, b) => a - b);
  if (firsts.some(Number.isNaN) || lines.length * 3 > entries.length) return [entries];
  return lines.map((line) => entries.filter((_, at) => firsts[at] === line));
}

/**
 * @param {Viewpoint} viewpoint
 * @param {Paper} paper
 * @param {Content} [folded] what a small screen may show in its place
 */
export const drawPaper = (viewpoint, { label, lines }, folded) =>
  h(
    "div.paper",
    { key: label, class: { foldable: folded } },
    folded,
    h("h2", {}, richText(viewpoint, label)),
    lines.map((line) => h("p", {}, richText(viewpoint, line))),
  );

/**
 * @param {SceneContext} context
 * @param {Row} row
 * @param {string} place
 */
export function drawRow(context, row, place, isMinor = false) {
  const { viewpoint, builder, cardVerbs } = context;
  const [{ game }, verb] = [viewpoint, cardVerbs.get(row)];
  const known = row.cards.filter((card) => card !== null);
  const hidden = row.cards.length - known.length;
  const custom = known.some((card) => !isStandard(game, card));
  const picksSet = verb !== undefined && builder.nextPart(verb)?.kind === "cards";
  const isLong = row.cards.length > (row.main ? LONG_HAND : LONG_ROW);
  const grouped = custom && (isMinor ? !hidden : isLong) && !picksSet;
  const whole = wholeOffer(context, row.verb);
  const states = row.cards.map((card, index) => JSON.stringify([card, row.badges?.[index]]));
  const slots = row.cards.flatMap((card, index) => {
    if (grouped && index > 0 && states[index - 1] === states[index]) return [];
    const copy = row.cards.slice(0, index).filter((other) => other === card).length;
    const run = grouped
      ? [...states.slice(index), ""].findIndex((next) => next !== states[index])
      : 1;
    const count = run > 1 && h("b.count", {}, `×${run}`);
    const [key, badges] = [`${place}/${card}/${copy}`, row.badges?.[index]];
    const slot = { card, verb: verbFor(context, row, card), key, copy, badges, inert: !!whole };
    const asRecord = recordOffer(context, row, index, run);
    const isWaiting = context.cellVerbs.length > 0 && builder.raised?.startsWith(`${place}/`);
    const instead = isWaiting && card !== null ? builder.offerInstead(card, key) : {};
    const byPosition =
      [asRecord, instead].find(({ act }) => act) ?? positionOffer(context, row, index);
    return drawSlot(context, { ...slot, pile: row.label, byPosition }, count);
  });
  const size = `${plural(row.cards.length, "card")}${hidden ? `, ${hidden} hidden` : ""}`;
  const label = `${spokenText(viewpoint, row.label)}, ${size}`;
  const letters = Math.max(0, ...known.map((card) => game.cards[card]?.text?.length ?? 0));
  const fan = h(
    "span.fan",
    {
      "data-place": place,
      onkeydown: arrowKeys,
      class: { custom, many: slots.length > LONG_ROW, badged: row.badges?.length, wordy: letters },
      style: {
        "--cards": slots.length || 1,
        "--text-side": Math.ceil(Math.sqrt(letters)),
        "--backs": row.cards.slice(0, -1).filter((card) => !card).length,
      },
    },
    slots.length ? slots : h("span.slot", {}, h("span.card.gap")),
    !grouped &&
      !row.badges?.length &&
      !row.cards.at(-1) &&
      h("b.count", { "aria-hidden": true, class: { obvious: hidden < 3 } }, hidden),
  );
  const names = known.map((card) => spokenCard(game, card)).join(", ");
  return h(
    "div.captioned.row",
    {
      key: place,
      role: "group",
      "aria-label": label,
      class: {
        "face-down": !known.length && !row.badges?.length,
        short: slots.length < 3,
        empty: !slots.length,
      },
    },
    whole ? drawWhole(context, row.verb, `${label}: ${names}`, fan) : h("span.thing", {}, fan),
    caption(viewpoint, row.label, row.note),
  );
}

/**
 * One card. It is a button while a move picks from its place, and a designer's can always be read.
 * @param {SceneContext} context
 * @param {{card: string | null, key: string, pile: string, verb?: number, copy?: number, inert?: boolean,
 *   badges?: string[], byPosition?: import("../table/move-builder.js").Offer}} slot
 * @param {Content} count
 */
function drawSlot({ viewpoint, builder }, slot, count) {
  const [{ game }, { card, key, verb, copy = 0, inert, badges = [] }] = [viewpoint, slot];
  const tags = badges.map((badge) => h("span", {}, richText(viewpoint, badge)));
  const state = tags.length > 0 && h("span.card-state", { "aria-hidden": true }, tags);
  const drawing = card === null ? drawBack(game, slot.pile) : drawBothForms(game, card);
  const props = { key, "data-card": card ?? "" };
  const spokenState = tags.length ? ` (${spokenText(viewpoint, badges.join(", "))})` : "";
  const label = (card === null ? "A hidden card" : describedCard(game, card)) + spokenState;
  if (slot.byPosition?.act) {
    const button = { ...props, ...offerButton(builder, slot.byPosition) };
    const face = [drawing, state, count];
    return h("button.slot", button, face, h("span.unseen", {}, label));
  }
  // Hidden cards are counted once, in their row's label, unless something is known about them.
  if (card === null) {
    const spoken = state ? { role: "img", "aria-label": label } : { "aria-hidden": true };
    return h("span.slot.hidden", { ...props, ...spoken }, drawing, state, count);
  }
  const mark = builder.previewed?.marks?.[card];
  const face = [drawing, state, count, mark && h("span.mark", {}, mark)];
  const id = isStandard(game, card) ? null : `card ${card}`;
  if (verb === undefined || inert) {
    const handlers = id && !inert && pointable(builder, {}, id);
    return h(
      "span.slot",
      {
        ...props,
        ...handlers,
        class: { marked: mark, counted: count },
        role: "img",
        "aria-label": label,
      },
      face,
    );
  }
  const offer = builder.offerCard(verb, card, key, copy);
  // A hint selects a move without picking its cards, so the first copies of each are raised.
  const named = builder.unplacedValues(verb);
  const raised = copy < named.filter((value) => value === card).length;
  const button = offerButton(
    builder,
    { ...offer, chosen: offer.chosen || raised },
    offer.act || offer.toggles ? id : `barred ${card}`,
  );
  const action = offer.toggles ? label : `${capitalise(game.verbs[verb].name)} ${label}`;
  const marks = { ...button.class, counted: count };
  return h(
    "button.slot",
    { ...props, ...button, class: marks },
    face,
    h("span.unseen", {}, action),
  );
}

/**
 * @param {SceneContext} context
 * @param {Stack} stack
 * @param {string} place
 */
function drawStack(context, stack, place) {
  const { viewpoint, builder } = context;
  const { top, count } = stack;
  const custom = top !== null && !isStandard(viewpoint.game, top);
  const [verb, whole] = [verbFor(context, stack, top), wholeOffer(context, stack.verb)];
  const opens = (stack.cards?.length ?? 0) > 1 && verb === undefined && !whole;
  const inert = opens || Boolean(whole);
  const number = h("b.count", { "aria-hidden": true }, count);
  const picture = h(
    "span.pile",
    { "data-place": place, "data-count": count, class: { thick: count > 2, custom } },
    count
      ? drawSlot(context, { card: top, key: place, pile: stack.label, verb, inert }, number)
      : h("span.slot", {}, h("span.card.gap", {}, top === stack.label && top), number),
  );
  const label = `${stack.label}, ${plural(count, "card")}`;
  return h(
    "div.captioned.stack.short",
    { key: place, class: { "face-down": !top } },
    opens
      ? h(
          "button.thing",
          { type: "button", onclick: () => builder.inspect(`stack ${place}`) },
          h("span.unseen", {}, `Look through ${spokenText(viewpoint, label)}`),
          h("span.picture", { "aria-hidden": true }, picture),
        )
      : drawWhole(context, stack.verb, label, picture),
    top !== stack.label && caption(viewpoint, stack.label),
  );
}

/**
 * The cards of the stack that is being looked through, from the top down.
 * @param {SceneContext} context
 */
export function drawOpenStack(context) {
  const { builder, parts } = context;
  const owned = parts.flatMap((part) =>
    part.kind === "panel"
      ? part.parts.map((one) => ({ part: one, owner: String(part.seat) }))
      : { part, owner: "table" },
  );
  for (const { part, owner } of owned) {
    if (part.kind !== "stack") continue;
    const place = [owner, part.group, part.label].filter(Boolean).join("/");
    if (builder.inspected !== `stack ${place}`) continue;
    const [label, cards] = [part.label, part.cards?.toReversed() ?? []];
    /** @type {Row} */
    const row = { kind: "row", label, cards, note: "top card first", verb: "" };
    // Pointing at one of these cards must not close the tray.
    return drawRow({ ...context, builder: builder.copyWith({}) }, row, "tray");
  }
  return null;
}

/**
 * The offer of the move of this name, if it is open and has no parts to choose.
 * @param {SceneContext} context
 * @param {string} name
 */
function wholeOffer({ builder }, name) {
  const verb = builder.openVerbs.find((verb) => builder.game.verbs[verb].name === name);
  return verb === undefined || builder.nextPart(verb) ? undefined : builder.offer(verb);
}

/**
 * A stack, a row or dice as a whole. It is a button while the move that it names can be made.
 * @param {SceneContext} context
 * @param {string} verb
 * @param {string} label
 * @param {Tag} picture
 */
function drawWhole(context, verb, label, picture) {
  const [offer, name] = [wholeOffer(context, verb), spokenText(context.viewpoint, label)];
  if (!offer) return h("span.thing", { role: "group", "aria-label": name }, picture);
  return h(
    "button.thing",
    offerButton(context.builder, offer),
    h("span.unseen", {}, `${capitalise(verb)}: ${name}`),
    h("span.picture", { "aria-hidden": true }, picture),
  );
}

/** @type {(viewpoint: Viewpoint, label: string, note?: string) => Tag} */
const caption = (viewpoint, label, note = "") =>
  h(
    "span.caption",
    {},
    h("span.label", { "aria-hidden": true }, richText(viewpoint, label)),
    note && [" ", h("span.note", {}, richText(viewpoint, note))],
  );
