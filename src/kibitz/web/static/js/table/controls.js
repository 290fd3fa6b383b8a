// A control for each kind of move that is open: a button, a slider, a running sum, a few names.

import { changed, h } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { drawRow } from "../scene/parts.js";
import { capitalise, moveLabel, formatValue, richText } from "../words.js";
import { offering } from "./move-builder.js";

/** @typedef {import("../scene/parts.js").SceneContext} SceneContext */

const FEW_AMOUNTS = 3; // these get a button each, and more get a slider

/**
 * @param {SceneContext} context
 * @param {Part[]} scene
 */
export function drawControls(context, scene) {
  const { viewpoint, builder } = context;
  const { armed, hinted, verb } = builder;
  const words = (/** @type {number} */ verb, /** @type {Value[]} */ values) =>
    richText(viewpoint, capitalise(moveLabel(viewpoint.game, verb, values)));
  const cancel = h("button", { type: "button", onclick: () => builder.startAgain() }, "Cancel");
  if (armed) {
    const { about } = viewpoint.game.verbs[armed.verb];
    const note = armed.values.length ? `${about} ${armed.note ?? ""}` : (armed.note ?? about);
    const confirm = { type: "button", onclick: () => builder.take(armed) };
    return h(
      "div.controls",
      {},
      h(
        "p.guide",
        {},
        armed === hinted && h("b", {}, "A strong bot would do this. "),
        richText(viewpoint, note),
      ),
      h(
        "div.control",
        {},
        h(
          "button.primary.playable",
          confirm,
          builder.given.map((one) => [words(one.verb, one.values), "; "]),
          words(armed.verb, armed.values),
        ),
        cancel,
      ),
    );
  }
  // Rather than a wall of names, the kind of move comes first when there are several kinds.
  const several = verb === null && builder.openVerbs.length > 2;
  const isButton = (/** @type {number} */ verb) => {
    const kind = builder.partOf(verb)?.kind;
    return !kind || (several && (kind === "seat" || kind === "choice"));
  };
  const buttons = builder.openVerbs.filter(isButton);
  const composed = builder.openVerbs.filter((verb) => !isButton(verb));
  return h(
    "div.controls",
    {},
    builder.step &&
      h(
        "p.step",
        {},
        builder.given.map((one) => [words(one.verb, one.values), ". "]),
        h("b", {}, `${builder.given.length ? "Now your" : "First, your"} ${builder.step}:`),
      ),
    verb !== null && h("p.guide.begun", {}, h("b", {}, words(verb, builder.values), " …")),
    composed.map((verb) => h("div.composed", { key: verb }, drawComposed(context, scene, verb))),
    buttons.map((verb) => drawPlain(context, verb)),
    (verb !== null || builder.given.length > 0) && cancel,
  );
}

/**
 * @param {SceneContext} context
 * @param {number} verb
 */
function drawPlain({ viewpoint, builder }, verb) {
  const { name, about, parts } = viewpoint.game.verbs[verb];
  const offer = parts.length
    ? { verb, chosen: false, act: () => builder.begin(verb) }
    : builder.offer(verb);
  const notes = new Set(
    builder.moves.filter((move) => move.verb === verb).map((move) => move.note),
  );
  const note = (notes.size === 1 && [...notes][0]) || about;
  return h(
    "button.move",
    { key: verb, ...offering(builder, offer) },
    h("b", {}, capitalise(name), parts.length > 0 && "…"),
    note && [" ", h("small", {}, richText(viewpoint, note))],
  );
}

/**
 * @param {SceneContext} context
 * @param {Part[]} scene
 * @param {number} verb
 * @returns {Content}
 */
function drawComposed(context, scene, verb) {
  const { viewpoint, builder } = context;
  const [part, values] = [builder.partOf(verb), builder.valuesOf(verb)];
  const { name } = viewpoint.game.verbs[verb];
  switch (part?.kind) {
    case "number":
      if (values.length <= FEW_AMOUNTS) break;
      return drawAmount(
        context,
        verb,
        values.map(([value]) => Number(value)).sort((a, b) => a - b),
      );
    case "cards":
      return [drawLooseCards(context, scene, verb), drawSum(context, verb)];
    case "card": {
      const how = h(
        "p.guide",
        {},
        h("b", {}, capitalise(name)),
        `: pick ${/^[aeiou]/.test(part.name) ? "an" : "a"} ${part.name} above.`,
      );
      return drawLooseCards(context, scene, verb) ?? how;
    }
  }
  const differ =
    builder.verb === null ||
    new Set(values.map((value) => builder.offer(verb, value).move?.note)).size > 1;
  const buttons = values.map((value) => {
    const whole = moveLabel(viewpoint.game, verb, [...builder.values, value]);
    const offer = builder.offer(verb, value);
    const label =
      builder.verb === null
        ? whole
        : whole.slice(moveLabel(viewpoint.game, verb, builder.values).length + 1);
    const note = differ &&
      offer.move?.note && [" ", h("small", {}, richText(viewpoint, offer.move.note))];
    return h(
      note ? "button.move" : "button.move.brief",
      offering(builder, offer),
      h("b", {}, richText(viewpoint, capitalise(label))),
      note,
    );
  });
  return h("div.control", { role: "group", "aria-label": `${name}: ${part?.name}` }, buttons);
}

/**
 * The cards to pick from, unless the scene already offers them all.
 * @param {SceneContext} context
 * @param {Part[]} scene
 * @param {number} verb
 */
function drawLooseCards(context, scene, verb) {
  const { builder } = context;
  const { name } = context.viewpoint.game.verbs[verb];
  const first = builder.openVerbs.find((other) => builder.partOf(other)?.kind.startsWith("card"));
  /** @type {(part: Part) => (string | null)[]} */
  const offered = (part) => {
    if (part.kind === "panel") return part.parts.flatMap(offered);
    if (part.kind === "ring" && verb === first) return part.spaces.map((space) => space.card);
    return part.kind === "row" && part.verb === name ? part.cards : [];
  };
  /** @type {string[]} As many copies of each as any one set has. */
  const cards = [];
  for (const set of builder.valuesOf(verb)) {
    const spare = [...cards];
    for (const card of set.map(String)) {
      if (spare.includes(card)) spare.splice(spare.indexOf(card), 1);
      else cards.push(card);
    }
  }
  const onTable = new Set(scene.flatMap(offered));
  if (cards.every((card) => onTable.has(card))) return null;
  return drawRow(
    context,
    { kind: "row", label: capitalise(name), cards, note: "", verb: name },
    `loose/${verb}`,
  );
}

/**
 * @param {SceneContext} context
 * @param {number} verb
 */
function drawSum({ viewpoint, builder }, verb) {
  const { cards, verbs } = viewpoint.game;
  const picked = builder.picked(verb);
  const ranks = (/** @type {Value} */ set) => set.map((card) => cards[String(card)]?.rank ?? NaN);
  const sum = (/** @type {Value} */ set) => ranks(set).reduce((total, rank) => total + rank, 0);
  const [goal, ...otherGoals] = new Set(builder.valuesOf(verb).map(sum));
  const working = picked.length > 1 ? `${ranks(picked).join(" + ")} = ` : "";
  const tally = Number.isNaN(goal)
    ? `${picked.length} picked`
    : [working, h("b", {}, sum(picked)), otherGoals.length ? "" : ` of ${goal}`];
  return h(
    "div.control",
    {},
    h("output.sum", {}, picked.length ? tally : "Pick cards"),
    h(
      "button.primary",
      offering(builder, builder.offer(verb, picked)),
      capitalise(verbs[verb].name),
    ),
  );
}

/**
 * @param {SceneContext} context
 * @param {number} verb
 * @param {number[]} amounts
 */
function drawAmount({ viewpoint, builder }, verb, amounts) {
  const key = moveLabel(viewpoint.game, verb, builder.values);
  const at = Math.min(builder.amounts.get(key) ?? 0, amounts.length - 1);
  const set = (/** @type {number} */ index) => {
    builder.amounts.set(key, Math.min(Math.max(index, 0), amounts.length - 1));
    builder.redraw();
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: amounts.length - 1,
    value: at,
    "aria-label": `${capitalise(key)}: ${builder.partOf(verb)?.name}`,
    "aria-valuetext": formatValue(amounts[at]),
    oninput: changed((input) => set(Number(input.value))),
  });
  const offer = builder.offer(verb, [amounts[at]]);
  const label = capitalise(moveLabel(viewpoint.game, verb, [...builder.values, [amounts[at]]]));
  return h(
    "div.control.amount",
    {},
    amounts.length > 1 && [
      iconButton("minus", "Less", { onclick: () => set(at - 1), "aria-disabled": at === 0 }),
      slider,
      iconButton("plus", "More", {
        onclick: () => set(at + 1),
        "aria-disabled": at === amounts.length - 1,
      }),
    ],
    h("button.primary", offering(builder, offer), richText(viewpoint, label)),
    offer.move?.note && h("p.guide", {}, richText(viewpoint, offer.move.note)),
  );
}
