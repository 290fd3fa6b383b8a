// The controls for each kind of move that is open: buttons, a slider, or a tray of cards.

import { changed, h } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { answerVerb } from "../scene/context.js";
import { drawRow } from "../scene/parts.js";
import { picksRecord, withRecordsDescribed } from "../scene/record-offers.js";
import {
  capitalise,
  formatValue,
  moveTitle,
  needsPartNames,
  richText,
  spokenText,
  valueText,
} from "../words.js";
import { offerButton } from "./move-builder.js";

/** @typedef {import("../scene/context.js").SceneContext} SceneContext */

const FEW_AMOUNTS = 3; // So many amounts get a button each. More get a slider.
const FEW_NUMBERED_OPTIONS = 6; // Their buttons have no verb, so more of them fit.

/**
 * @param {SceneContext} context
 * @param {Content} [extra]
 */
export function drawControls(context, extra) {
  const { builder } = context;
  const begun = builder.isBegun || builder.given.length > 0;
  const cancel = { type: "button", onclick: () => builder.startAgain() };
  return h(
    "div.controls.moves",
    {},
    builder.openVerbs.map((verb) => drawControl(context, verb)),
    extra,
    begun && h("button.cancel", cancel, "Cancel"),
  );
}

/**
 * A move's title, in which a number after a player is labelled, so that it is not read as a name.
 * @param {Game} game
 * @param {number} verb
 * @param {Value[]} values
 */
export function labelledTitle(game, verb, values) {
  if (needsPartNames(game.verbs[verb], values)) return moveTitle(game, verb, values);
  const { parts } = game.verbs[verb];
  const labelled = values.map((value, at) =>
    parts[at].kind === "number" && parts[at - 1]?.kind === "seat"
      ? [`(${parts[at].name}\u00a0${formatValue(value[0])})`]
      : value,
  );
  return moveTitle(game, verb, labelled);
}

/** @type {(context: SceneContext, verb: number) => boolean} */
export const isPickedOnTable = ({ cardVerbs, seatVerb }, verb) =>
  verb === seatVerb || [...cardVerbs.values()].includes(verb);

/**
 * @param {SceneContext} context
 * @param {number} verb
 * @returns {Content}
 */
function drawControl(context, verb) {
  const { viewpoint, builder } = context;
  const [{ name, about, built_in }, part] = [viewpoint.game.verbs[verb], builder.nextPart(verb)];
  const moves = builder.matching(verb);
  /** @type {(move: Move, usualNote?: string) => Tag} */
  const wholeMove = (move, usualNote = about) => {
    const values = withRecordsDescribed(context, move, move.values);
    const title = labelledTitle(viewpoint.game, verb, values);
    return drawButton(context, builder.offerMove(move), title, move.note ?? usualNote);
  };
  if (!part || moves[0]?.values.length === builder.values.length) return wholeMove(moves[0]);
  if (context.cellVerbs.includes(verb)) return null;
  const picksCards = part.kind.startsWith("card");
  if (isPickedOnTable(context, verb) || (picksCards && (built_in || builder.verb === verb))) {
    const none = builder.offer(verb, []);
    const title = builder.values.length ? `No cards for “${part.name}”` : `${name} no cards`;
    return none.act && drawButton(context, none, built_in ? "No cards" : capitalise(title));
  }
  if (picksRecord(context, verb)) return null;
  const caption = drawPartName(context, verb);
  if (moves.length === 1 && !moves[0].pool && builder.verb === null) return wholeMove(moves[0]);
  const values = builder.nextValues(verb);
  const isAmount =
    part.kind === "option"
      ? values.length > FEW_NUMBERED_OPTIONS && values.every(([one]) => typeof one === "number")
      : part.kind === "number" && values.length > FEW_AMOUNTS;
  if (isAmount) {
    const amounts = values.map(([value]) => Number(value)).sort((a, b) => a - b);
    return [caption, drawSlider(context, verb, amounts, Boolean(caption))];
  }
  // The kind of move is chosen first, unless it is the only kind or its values are few and plain.
  const isPlain =
    part.kind !== "seat" && !moves[0].spots && !needsPartNames(viewpoint.game.verbs[verb], values);
  const few = builder.openVerbs.length < 3 && isPlain && values.length < 5;
  if (picksCards || !(builder.openVerbs.length === 1 || few || built_in)) {
    const [note, ...others] = new Set(moves.map((move) => move.note));
    const offer = { act: () => builder.begin(verb) };
    return drawButton(context, offer, `${capitalise(name)}…`, (!others.length && note) || about);
  }
  const buttons = values.map((value) => {
    const offer = builder.offer(verb, value);
    if (offer.move && !caption && !offer.move.spots) return wholeMove(offer.move, "");
    const title = caption
      ? (part.kind === "cell" ? String : capitalise)(valueText(viewpoint.game, part, value))
      : `${labelledTitle(viewpoint.game, verb, [...builder.fixedFor(verb), value])}${offer.move ? "" : "…"}`;
    return drawButton(context, offer, title, offer.move?.note);
  });
  return [caption, buttons];
}

/**
 * The name of the part that is being chosen, for controls that then show only its values.
 * The preview has the parts so far.
 * @param {SceneContext} context
 * @param {number} verb
 */
function drawPartName({ builder }, verb) {
  const [kind, part] = [builder.game.verbs[verb], builder.nextPart(verb)];
  const isBegun = builder.verb !== null;
  const isAlone = builder.openVerbs.length === 1 && needsPartNames(kind, builder.nextValues(verb));
  if (!part || !(isBegun || isAlone)) return null;
  const text = isBegun ? part.name : `${kind.name}: ${part.name}`;
  return h("p.part-name", { key: "part-name" }, `${capitalise(text)}?`);
}

/**
 * A small screen has room only for a price, which is a note's first sentence if that is short.
 * The whole note is always shown in the preview.
 * @param {SceneContext} context
 * @param {import("./move-builder.js").Offer} offer
 * @param {string} title
 */
function drawButton({ viewpoint, builder }, offer, title, note = "") {
  const [, price = "", rest = note] = /^(?=[^.]*\d)([^.]{1,16}(?:\.\s|\.?$))(.*)/s.exec(note) ?? [];
  return h(
    "button.move",
    { key: title, ...offerButton(builder, offer) },
    h("b", {}, richText(viewpoint, title)),
    " ",
    h("small", {}, price, h("span.wide-only", {}, richText(viewpoint, rest))),
  );
}

/**
 * @param {SceneContext} context
 * @param {number} verb
 * @param {number[]} amounts
 * @param {boolean} isCaptioned
 */
function drawSlider({ viewpoint, builder }, verb, amounts, isCaptioned) {
  const key = moveTitle(viewpoint.game, verb, builder.fixedFor(verb));
  const last = amounts.length - 1;
  const selected =
    builder.selected?.verb === verb && builder.selected.values[builder.values.length];
  const at = selected ? amounts.indexOf(Number(selected[0])) : (builder.sliders.get(key) ?? 0);
  const set = (/** @type {number} */ wanted) => {
    const index = Math.min(Math.max(wanted, 0), last);
    builder.sliders.set(key, index);
    builder.select(builder.offer(verb, [amounts[index]]).move ?? null);
  };
  const titleOf = (/** @type {number} */ amount) =>
    `${isCaptioned ? "" : `${key} `}${formatValue(amount)}`;
  const amount = amounts[Math.min(at, last)];
  return h(
    "div.control.amount",
    { key: verb },
    iconButton("minus", "Less", { onclick: () => set(at - 1), "aria-disabled": at === 0 }),
    h("input", {
      type: "range",
      min: 0,
      max: last,
      value: at,
      "aria-label": `${spokenText(viewpoint, key)}: ${builder.nextPart(verb)?.name}`,
      "aria-valuetext": formatValue(amount),
      oninput: changed((input) => set(Number(input.value))),
    }),
    iconButton("plus", "More", { onclick: () => set(at + 1), "aria-disabled": at === last }),
    h(
      "button.move",
      offerButton(builder, builder.offer(verb, [amount])),
      h("b", {}, richText(viewpoint, titleOf(amount))),
      // The widest label lies unseen behind it, so that the slider keeps its length.
      h("b.spacer", { "aria-hidden": true }, richText(viewpoint, titleOf(amounts[last]))),
    ),
  );
}

/**
 * The cards to pick from, when the move that has been begun names cards that are not on the table.
 * @param {SceneContext} context
 */
export function drawCardTray(context) {
  const { builder } = context;
  const verb = builder.verb ?? answerVerb(builder) ?? null;
  if (verb === null || isPickedOnTable(context, verb)) return null;
  if (!builder.nextPart(verb)?.kind.startsWith("card")) return null;
  /** @type {string[]} This has as many copies of a card as any one set has. */
  const cards = [];
  for (const set of builder.nextValues(verb)) {
    const spare = [...cards];
    for (const card of set.map(String)) {
      if (spare.includes(card)) spare.splice(spare.indexOf(card), 1);
      else cards.push(card);
    }
  }
  const { separator = "" } = builder.nextPart(verb) ?? {};
  const label = builder.game.verbs[verb].built_in
    ? "Choose from these"
    : `${moveTitle(builder.game, verb, builder.values)} ${separator}`.trim();
  /** @type {Row} */
  const row = { kind: "row", label, cards, note: "", verb: "" };
  return drawRow({ ...context, cardVerbs: new Map([[row, verb]]) }, row, "tray");
}
