// Cards on the table. One that is too small for its design has a compact form, with larger words.

import { h } from "../dom.js";
import { abbreviate } from "./abbreviate.js";
import { drawPicture } from "./card-pictures.js";
import { drawDesign, drawRuns } from "./designs.js";

const ON_TAG = 18; // On a crowded table, a card's name tag has at most so many letters.
// A compact card shows at most so many traits, and letters of its name and of its text.
const [TRAITS, IN_NAME, IN_TEXT] = [5, 32, 150];

// Each suit is drawn in a square of 20 units.
const SUITS = {
  hearts: "M10 19C6 14 1 11 1 6.2A4.6 4.6 0 0 1 10 4.8a4.6 4.6 0 0 1 9 1.4C19 11 14 14 10 19z",
  diamonds: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z",
  spades:
    "M10 0C7 4.5 1.5 7.5 1.5 12a4 4 0 0 0 7.6 1.8Q9 17.5 6.5 20h7Q11 17.5 10.9 13.8A4 4 0 0 0 18.5 12C18.5 7.5 13 4.5 10 0z",
  clubs:
    "M7.1 8.1A4.3 4.3 0 1 1 12.9 8.1a4.3 4.3 0 1 1-2.1 5.6Q11 17.5 13.5 20h-7Q9 17.5 9.2 13.7A4.3 4.3 0 1 1 7.1 8.1z",
};
/** @type {Record<string, string>} */
const CROWNS = {
  J: "M3 12q0-8 9-8 2-3 8-4-1 3-4 5 2 2 2 7zM2 13h17v2H2z",
  Q: "M3 12 1 5q4 4 5.5-2Q8.5 8 10 1q1.5 7 3.5 2Q15 9 19 5l-2 7zM3 13h14v2H3z",
  K: "M2 12 0 3l6 4 3-4V2H8V1h1V0h2v1h1v1h-1v1l3 4 6-4-2 9zM2 13h16v2H2z",
};
/** @type {Record<string, string>} */
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };

/** @type {(game: Game, card: string) => boolean} */
export const isStandard = (game, card) => Boolean(game.cards[card]?.suit);

/**
 * @param {Game} game
 * @param {string | null} card
 */
export function spokenCard(game, card) {
  if (card === null) return "a hidden card";
  const [rank, suit] = [card.slice(0, -1), game.cards[card]?.suit];
  return suit ? `${RANKS[rank] ?? rank} of ${suit}` : card;
}

/**
 * A card's name, with all that is printed on it.
 * @param {Game} game
 * @param {string | null} card
 */
export function describedCard(game, card) {
  const { traits = [], text = "" } = (card !== null && game.cards[card]) || {};
  return [spokenCard(game, card), ...traits].join(", ") + (text && `. ${text}`);
}

/**
 * A card in both of its forms. The style sheets show whichever there is room for.
 * @param {Game} game
 * @param {string} card
 */
export function drawBothForms(game, card) {
  const design = !isStandard(game, card) && game.designs?.[card];
  return [design && drawDesign(design, "whole"), drawCard(game, card)];
}

/**
 * A back is chosen by the label of the place where the card lies, so it tells nothing of the card.
 * @param {Game} game
 */
export function drawBack({ back, pile_backs = {} }, label = "") {
  const pile = label.toLowerCase();
  const design = Object.hasOwn(pile_backs, pile) ? pile_backs[pile] : back;
  return design ? drawDesign(design, "back") : h("span.card.back", { "aria-hidden": true });
}

/**
 * The compact form. It is only a picture, so whatever holds it must name it for screen readers.
 * @param {Game} game
 * @param {string | null} card
 */
export function drawCard(game, card) {
  if (card === null) return drawBack(game);
  const suit = game.cards[card]?.suit;
  if (!suit) return drawCustomCard(game, card);
  const rank = card.slice(0, -1);
  const pip = (/** @type {string} */ transform) => h("path", { d: SUITS[suit], transform });
  const middle = CROWNS[rank]
    ? [
        h("path.crown", { d: CROWNS[rank], transform: "translate(21 26) scale(1.2)" }),
        pip("translate(23.5 46) scale(.95)"),
      ]
    : pip("translate(19 37) scale(1.35)");
  const narrow = rank.length > 1 ? { textLength: 19, lengthAdjust: "spacingAndGlyphs" } : {};
  return h(
    `span.card.${suit}`,
    { "aria-hidden": true },
    h(
      "svg",
      { viewBox: "0 0 50 70" },
      h("text", { x: 11.5, y: 19, ...narrow }, rank),
      pip("translate(4.5 22) scale(.7)"),
      middle,
    ),
  );
}

/**
 * A standard card in a line of text.
 * @param {Game} game
 * @param {string} card
 */
export function cardInText(game, card) {
  const suit = game.cards[card].suit ?? "spades";
  return h(
    `span.small-card.${suit}`,
    { role: "img", "aria-label": spokenCard(game, card) },
    card.slice(0, -1),
    h("svg", { viewBox: "0 0 20 20" }, h("path", { d: SUITS[suit] })),
  );
}

/**
 * A colour that is always the same for one name.
 * @param {string} name
 */
export const hueOf = (name) =>
  [...name].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 359, 7);

/**
 * @param {Game} game
 * @param {string} card
 */
function drawCustomCard(game, card) {
  const { traits: all = [], text = "", paint, art, cost, runs } = game.cards[card] ?? {};
  const others = all.filter((trait) => trait !== cost?.trait);
  const traits = others.length > TRAITS ? [...others.slice(0, TRAITS - 1), "…"] : others;
  const name = clipped(card, IN_NAME);
  // The smallest cards show only the cost, or else this.
  const number = !cost && traits.find((trait) => /\d/.test(trait));
  // Initials suit people, but not cards.
  const fits = (/** @type {string} */ form) =>
    form.length <= ON_TAG && (form === card || !/(^| )\S\.( |$)/u.test(form));
  const tag = abbreviate(card, Object.keys(game.cards), fits);
  const style = {
    "--paint": paint,
    "--letters": Math.max(...name.split(/[\s-]/).map((word) => word.length)),
  };
  return h(
    "span.card.custom",
    {
      "aria-hidden": true,
      style,
      class: { bare: !all.length && !text && !art, costly: cost },
    },
    cost && h("i.cost", {}, drawRuns(cost.runs)),
    h("b", { "data-tag": tag !== card && tag }, h("span", {}, name)),
    art &&
      game.designs &&
      h("svg.art", {}, drawPicture(art, { width: "100%", height: "100%" }, true)),
    traits.length > 0 &&
      h(
        "span.traits",
        {},
        traits.map((trait) => h("span", { class: { "first-number": trait === number } }, trait)),
      ),
    text && h("small", {}, drawRuns(clippedRuns(runs ?? [{ text }]))),
  );
}

/** @param {Run[]} runs */
function clippedRuns(runs) {
  let room = IN_TEXT;
  return runs.flatMap((run) => {
    const before = room;
    room -= run.icon ? 1 : run.text.length;
    if (room >= 0) return run;
    return before < 0 ? [] : { text: clipped(run.icon ? "…" : run.text, before), bold: run.bold };
  });
}

/**
 * Cut text at the end of a word, if it has more letters than this.
 * @param {string} text
 * @param {number} most
 */
export const clipped = (text, most) =>
  text.length > most ? `${text.slice(0, most).replace(/\s+\S*$|\p{Cs}$/u, "")}…` : text;
