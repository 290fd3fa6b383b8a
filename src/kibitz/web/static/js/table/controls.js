// A control for each kind of move that is open: a button, a slider, a running sum, a few names.

import { changed, h } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { drawRow } from "../scene/parts.js";
import { capital, phrase, shown, written } from "../words.js";
import { offering } from "./choice.js";

/** @typedef {import("../scene/parts.js").Stage} Stage */

const FEW_AMOUNTS = 3; // these get a button each, and more get a slider

/**
 * @param {Stage} stage
 * @param {Part[]} scene
 */
export function drawControls(stage, scene) {
  const { company, choice } = stage;
  const { armed, hinted, verb } = choice;
  const words = (/** @type {number} */ verb, /** @type {Value[]} */ values) =>
    written(company, capital(phrase(company.game, verb, values)));
  const cancel = h("button", { type: "button", onclick: () => choice.startAgain() }, "Cancel");
  if (armed) {
    const { about } = company.game.verbs[armed.verb];
    const note = armed.values.length ? `${about} ${armed.note ?? ""}` : (armed.note ?? about);
    const confirm = { type: "button", onclick: () => choice.take(armed) };
    return h(
      "div.controls",
      {},
      h(
        "p.guide",
        {},
        armed === hinted && h("b", {}, "A strong bot would do this. "),
        written(company, note),
      ),
      h(
        "div.control",
        {},
        h(
          "button.primary.playable",
          confirm,
          choice.given.map((one) => [words(one.verb, one.values), "; "]),
          words(armed.verb, armed.values),
        ),
        cancel,
      ),
    );
  }
  // Rather than a wall of names, the kind of move comes first when there are several kinds.
  const several = verb === null && choice.openVerbs.length > 2;
  const isButton = (/** @type {number} */ verb) => {
    const kind = choice.partOf(verb)?.kind;
    return !kind || (several && (kind === "seat" || kind === "choice"));
  };
  const buttons = choice.openVerbs.filter(isButton);
  const composed = choice.openVerbs.filter((verb) => !isButton(verb));
  return h(
    "div.controls",
    {},
    choice.step &&
      h(
        "p.step",
        {},
        choice.given.map((one) => [words(one.verb, one.values), ". "]),
        h("b", {}, `${choice.given.length ? "Now your" : "First, your"} ${choice.step}:`),
      ),
    verb !== null && h("p.guide.begun", {}, h("b", {}, words(verb, choice.values), " …")),
    composed.map((verb) => h("div.composed", { key: verb }, drawComposed(stage, scene, verb))),
    buttons.map((verb) => drawPlain(stage, verb)),
    (verb !== null || choice.given.length > 0) && cancel,
  );
}

/**
 * @param {Stage} stage
 * @param {number} verb
 */
function drawPlain({ company, choice }, verb) {
  const { name, about, parts } = company.game.verbs[verb];
  const offer = parts.length
    ? { verb, chosen: false, act: () => choice.begin(verb) }
    : choice.offer(verb);
  const notes = new Set(choice.moves.filter((move) => move.verb === verb).map((move) => move.note));
  const note = (notes.size === 1 && [...notes][0]) || about;
  return h(
    "button.move",
    { key: verb, ...offering(choice, offer) },
    h("b", {}, capital(name), parts.length > 0 && "…"),
    note && [" ", h("small", {}, written(company, note))],
  );
}

/**
 * @param {Stage} stage
 * @param {Part[]} scene
 * @param {number} verb
 * @returns {Content}
 */
function drawComposed(stage, scene, verb) {
  const { company, choice } = stage;
  const [part, values] = [choice.partOf(verb), choice.valuesOf(verb)];
  const { name } = company.game.verbs[verb];
  switch (part?.kind) {
    case "number":
      if (values.length <= FEW_AMOUNTS) break;
      return drawAmount(
        stage,
        verb,
        values.map(([value]) => Number(value)).sort((a, b) => a - b),
      );
    case "cards":
      return [drawLooseCards(stage, scene, verb), drawSum(stage, verb)];
    case "card": {
      const how = h(
        "p.guide",
        {},
        h("b", {}, capital(name)),
        `: pick ${/^[aeiou]/.test(part.name) ? "an" : "a"} ${part.name} above.`,
      );
      return drawLooseCards(stage, scene, verb) ?? how;
    }
  }
  const differ =
    choice.verb === null ||
    new Set(values.map((value) => choice.offer(verb, value).move?.note)).size > 1;
  const buttons = values.map((value) => {
    const whole = phrase(company.game, verb, [...choice.values, value]);
    const offer = choice.offer(verb, value);
    const label =
      choice.verb === null
        ? whole
        : whole.slice(phrase(company.game, verb, choice.values).length + 1);
    const note = differ &&
      offer.move?.note && [" ", h("small", {}, written(company, offer.move.note))];
    return h(
      note ? "button.move" : "button.move.brief",
      offering(choice, offer),
      h("b", {}, written(company, capital(label))),
      note,
    );
  });
  return h("div.control", { role: "group", "aria-label": `${name}: ${part?.name}` }, buttons);
}

/**
 * The cards to pick from, unless the scene already offers them all.
 * @param {Stage} stage
 * @param {Part[]} scene
 * @param {number} verb
 */
function drawLooseCards(stage, scene, verb) {
  const { choice } = stage;
  const { name } = stage.company.game.verbs[verb];
  const first = choice.openVerbs.find((other) => choice.partOf(other)?.kind.startsWith("card"));
  /** @type {(part: Part) => (string | null)[]} */
  const offered = (part) => {
    if (part.kind === "panel") return part.parts.flatMap(offered);
    if (part.kind === "ring" && verb === first) return part.spaces.map((space) => space.card);
    return part.kind === "row" && part.verb === name ? part.cards : [];
  };
  /** @type {string[]} As many copies of each as any one set has. */
  const cards = [];
  for (const set of choice.valuesOf(verb)) {
    const spare = [...cards];
    for (const card of set.map(String)) {
      if (spare.includes(card)) spare.splice(spare.indexOf(card), 1);
      else cards.push(card);
    }
  }
  const onTable = new Set(scene.flatMap(offered));
  if (cards.every((card) => onTable.has(card))) return null;
  return drawRow(
    stage,
    { kind: "row", label: capital(name), cards, note: "", verb: name },
    `loose/${verb}`,
  );
}

/**
 * @param {Stage} stage
 * @param {number} verb
 */
function drawSum({ company, choice }, verb) {
  const { cards, verbs } = company.game;
  const picked = choice.picked(verb);
  const ranks = (/** @type {Value} */ set) => set.map((card) => cards[String(card)]?.rank ?? NaN);
  const sum = (/** @type {Value} */ set) => ranks(set).reduce((total, rank) => total + rank, 0);
  const [goal, ...otherGoals] = new Set(choice.valuesOf(verb).map(sum));
  const working = picked.length > 1 ? `${ranks(picked).join(" + ")} = ` : "";
  const tally = Number.isNaN(goal)
    ? `${picked.length} picked`
    : [working, h("b", {}, sum(picked)), otherGoals.length ? "" : ` of ${goal}`];
  return h(
    "div.control",
    {},
    h("output.sum", {}, picked.length ? tally : "Pick cards"),
    h("button.primary", offering(choice, choice.offer(verb, picked)), capital(verbs[verb].name)),
  );
}

/**
 * @param {Stage} stage
 * @param {number} verb
 * @param {number[]} amounts
 */
function drawAmount({ company, choice }, verb, amounts) {
  const key = phrase(company.game, verb, choice.values);
  const at = Math.min(choice.amounts.get(key) ?? 0, amounts.length - 1);
  const set = (/** @type {number} */ index) => {
    choice.amounts.set(key, Math.min(Math.max(index, 0), amounts.length - 1));
    choice.redraw();
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: amounts.length - 1,
    value: at,
    "aria-label": `${capital(key)}: ${choice.partOf(verb)?.name}`,
    "aria-valuetext": shown(amounts[at]),
    oninput: changed((input) => set(Number(input.value))),
  });
  const offer = choice.offer(verb, [amounts[at]]);
  const label = capital(phrase(company.game, verb, [...choice.values, [amounts[at]]]));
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
    h("button.primary", offering(choice, offer), written(company, label)),
    offer.move?.note && h("p.guide", {}, written(company, offer.move.note)),
  );
}
