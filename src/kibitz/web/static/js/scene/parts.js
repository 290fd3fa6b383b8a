// The small parts of a scene: rows, stacks, counters, chips, dice and tracks.

import { h } from "../dom.js";
import { describedCard, drawCard, spokenCard } from "../pieces/cards.js";
import { drawChips, drawDie } from "../pieces/counters.js";
import { arrowKeys } from "../shell/keyboard.js";
import { offering } from "../table/move-builder.js";
import { capitalise, formatValue, spokenText, richText } from "../words.js";
import { drawWorld } from "./world.js";

/** @typedef {{viewpoint: Viewpoint, builder: import("../table/move-builder.js").MoveBuilder}} SceneContext */

/**
 * @param {SceneContext} context
 * @param {Part} part
 * @param {string} owner
 * @returns {Content}
 */
export function drawPart(context, part, owner) {
  if (part.kind === "ring" || part.kind === "panel") return null;
  if (part.kind === "world") return drawWorld(context, part);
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
        h("span.label", {}, richText(context.viewpoint, part.label)),
        " ",
        h("b", { "data-value": place }, richText(context.viewpoint, formatValue(value))),
        more,
      ),
    );
  switch (part.kind) {
    case "row":
      return drawRow(context, part, place);
    case "stack":
      return drawStack(context, part, place);
    case "paper": {
      const lines = part.lines.map((line) => h("p", {}, richText(context.viewpoint, line)));
      return h(
        "div.paper",
        { key: place },
        h("h2", {}, richText(context.viewpoint, part.label)),
        lines,
      );
    }
    case "counter":
      return figure(null, part.value);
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
      return h(
        "div.heaped",
        { key: place },
        touchable(context, part.verb, label, picture),
        caption(context, part.label),
      );
    }
  }
}

/**
 * @param {SceneContext} context
 * @param {Row} row
 * @param {string} place
 */
export function drawRow(context, row, place) {
  const { viewpoint, builder } = context;
  const whole = builder.offerTouch(row.verb);
  const cards = row.cards.map((card, index) => {
    const copy = row.cards.slice(0, index).filter((other) => other === card).length;
    const spot = `${place}/${card}/${copy}`;
    const offer = card === null || whole ? undefined : builder.offerCard(card, row.verb, spot);
    const mark = card !== null && builder.previewed?.marks?.[card];
    const advised = builder.armed?.values.flat().filter((value) => value === card).length ?? 0;
    const face = [drawCard(viewpoint.game, card), mark && h("span.mark", {}, mark)];
    const props = { key: spot, "data-card": card ?? "" };
    const label = describedCard(viewpoint.game, card);
    if (!offer) {
      // Hidden cards are counted once, in the row's own label.
      const name = card === null ? { "aria-hidden": true } : { role: "img", "aria-label": label };
      return h("span.slot", { ...props, ...name, class: { marked: mark } }, face);
    }
    const action = `${capitalise(viewpoint.game.verbs[offer.verb].name)} ${label}`;
    const button = offering(builder, { ...offer, chosen: offer.chosen || copy < advised });
    return h(
      "button.slot",
      { ...props, ...button },
      face,
      h("span.unseen", {}, offer.toggles ? label : action),
    );
  });
  const known = row.cards.filter((card) => card !== null);
  const hidden = row.cards.length - known.length;
  const count = `${row.cards.length} card${row.cards.length === 1 ? "" : "s"}`;
  const label = `${spokenText(viewpoint, row.label)}, ${count}${hidden ? `, ${hidden} hidden` : ""}`;
  const spread = known.some((card) => !viewpoint.game.cards[card]?.suit);
  const pickable = cards.some((card) => card.name === "button");
  const lettered = known.some((card) => viewpoint.game.cards[card]?.text);
  const fan = h(
    "span.fan",
    {
      "data-place": place,
      onkeydown: arrowKeys,
      class: { spread, lettered, few: cards.length < 5, long: cards.length > 9 },
    },
    cards.length ? cards : h("span.card.gap"),
  );
  const names = known.map((card) => spokenCard(viewpoint.game, card)).join(", ");
  return h(
    "div.row",
    { key: place, role: "group", "aria-label": label, class: { pickable } },
    whole ? touchable(context, row.verb, `${label}: ${names}`, fan) : h("span.thing", {}, fan),
    caption(context, row.label, row.note),
  );
}

/**
 * @param {SceneContext} context
 * @param {Stack} stack
 * @param {string} place
 */
function drawStack(context, stack, place) {
  const { game } = context.viewpoint;
  const top = stack.top ? `, ${describedCard(game, stack.top)} on top` : "";
  const picture = h(
    "span.pile",
    { "data-place": place, "data-count": stack.count, class: { thick: stack.count > 2 } },
    stack.count ? drawCard(game, stack.top) : h("span.card.gap"),
    h("b.count", { "aria-hidden": true }, stack.count),
  );
  const label = `${stack.label}, ${stack.count} cards${top}`;
  return h(
    "div.heaped",
    { key: place },
    touchable(context, stack.verb, label, picture),
    caption(context, stack.label),
  );
}

/**
 * A picture, which is a button while the move that it names can be made.
 * @param {SceneContext} context
 * @param {string} verb
 * @param {string} label
 * @param {Tag} picture
 */
function touchable({ viewpoint, builder }, verb, label, picture) {
  const [offer, name] = [builder.offerTouch(verb), spokenText(viewpoint, label)];
  if (!offer) return h("span.thing", { role: "img", "aria-label": name }, picture);
  return h(
    "button.thing",
    offering(builder, offer),
    h("span.unseen", {}, `${capitalise(verb)}: ${name}`),
    h("span.picture", { "aria-hidden": true }, picture),
  );
}

/**
 * @param {SceneContext} context
 * @param {string} label
 */
const caption = ({ viewpoint }, label, note = "") =>
  h(
    "span.caption",
    {},
    h("span.label", { "aria-hidden": true }, richText(viewpoint, label)),
    note && [" ", h("b", { class: { wordy: note.length > 12 } }, richText(viewpoint, note))],
  );
