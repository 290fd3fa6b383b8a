// Describing the move that is pointed at or selected, or the card, space or seat that is being read.

import { cellFacts, cellId, cellWithId, tokenFacts } from "../board/facts.js";
import { boardsIn } from "../board/board.js";
import { cellsOf, nameIn } from "../board/offers.js";
import { h } from "../dom.js";
import { clipped, isStandard } from "../pieces/cards.js";
import { iconButton } from "../pieces/icons.js";
import { badge } from "../pieces/seats.js";
import { cardsIn } from "../scene/context.js";
import { drawOpenStack, drawPaper } from "../scene/parts.js";
import { withRecordsDescribed } from "../scene/record-offers.js";
import { factsOf, markedSpaces, shortName, spaceId } from "../scene/ring.js";
import {
  capitalise,
  formatValue,
  moveTitle,
  richText,
  seatPlaceholder,
  valueText,
} from "../words.js";
import { drawCardTray, labelledTitle } from "./controls.js";
import { drawHint } from "./hint.js";

/** @typedef {import("../scene/context.js").SceneContext} SceneContext */
/**
 * @typedef {object} Description
 * @property {string} title
 * @property {string} [text]
 * @property {string} [warning]
 * @property {boolean} [unfinished] is true while more of the move is yet to be chosen
 * @property {string} [extra] is left out on a small screen
 * @property {{mark: string, name: string, owner: number | null}[]} [effects]
 */

const PRICE = 16; // A note of so many letters or fewer is a price, and not an explanation.
const [MANY, FEW_SETS] = [40, 4]; // So many moves of a kind are measured.
const NARROW = 360; // A screen of fewer pixels has room only for short names.
const ON_CARD = 240; // The bar shows at most so many letters of a card.
const ENLARGE = "(Hold the card, or press Z, for the rest.)";
const HINT = "Hint: ";
const PIXELS_PER_LETTER = 3; // A list of marked spaces has one letter for so much of the screen.
const BADGE = 3; // An owner's badge and the gap after it are as wide as so many letters.

/**
 * The one thing that is to be described just now, if there is any.
 * @param {SceneContext} context
 * @returns {Description[]}
 */
export function describe(context) {
  const { viewpoint, builder } = context;
  const { previewed, inspected, picked, verb } = builder;
  const read =
    inspected && (describeCell(context, inspected) ?? descriptions(context).get(inspected));
  if (picked && !builder.pointed) {
    const set = describePicked(context, picked.verb, [...picked.cards.values()]);
    return [read && !builder.selected ? read : set];
  }
  if (read) return [read];
  if (previewed) return [describeMove(context, previewed)];
  if (!builder.isBegun) return [];
  const [sample] = builder.matching(builder.openVerbs[0]);
  const ground = sample ? tileFacts(context, sample, builder.values.length) : "";
  if (verb === null) {
    const { parts } = viewpoint.game.verbs[sample.verb];
    const names = builder.values.map((value, at) => valueText(viewpoint.game, parts[at], value));
    return [{ title: `${names.join(" ")}…`, text: ground, unfinished: true }];
  }
  const [note, ...others] = new Set(builder.matching(verb).map((move) => move.note));
  const text = (!others.length && note) || viewpoint.game.verbs[verb].about;
  const values = withRecordsDescribed(context, sample, builder.values);
  return [
    {
      title: `${moveTitle(viewpoint.game, verb, values)}…`,
      text: `${text} ${ground}`.trim(),
      unfinished: true,
    },
  ];
}

/**
 * @param {SceneContext} context
 * @param {string} id
 * @returns {Description | null}
 */
function describeCell({ viewpoint, builder, parts }, id) {
  const cell = cellWithId(parts, id);
  return (
    cell && {
      title: cell.name,
      text: cellFacts(viewpoint, cell.part, cell.name),
      unfinished: builder.isBegun,
    }
  );
}

/**
 * What is on the last cell of a move's first few parts, if the board has no room to show it all.
 * @param {SceneContext} context
 * @param {Move} move
 */
function tileFacts({ viewpoint, parts }, move, count = move.values.length) {
  const key = cellsOf(viewpoint.game, move, count).at(-1);
  for (const part of key ? boardsIn(parts) : []) {
    const name = nameIn(part, key ?? "") ?? "";
    const tokens = Object.hasOwn(part.tokens, name) ? part.tokens[name] : [];
    if (tokens.length > 1 || tokens.some(({ card, note }) => card || note))
      return `On ${name}: ${tokenFacts(viewpoint, tokens)}`;
  }
  return "";
}

/**
 * @param {SceneContext} context
 * @param {Move} move
 * @returns {Description}
 */
function describeMove(context, move) {
  const [{ game }, { builder, parts }] = [context.viewpoint, context];
  const { about } = game.verbs[move.verb];
  const { note = about, warning } = move;
  const named = move.values.flat().map((value) => String(value).replace(/ #\d+$/, ""));
  const rings = parts.filter((part) => part.kind === "ring");
  const effects = rings.flatMap((ring) => {
    const marked = markedSpaces(ring, move);
    const names = fittingNames(
      ring,
      marked.map(({ space }) => space),
    );
    return marked.map(({ mark, space }, at) => ({ mark, owner: space.owner, name: names[at] }));
  });
  const facts = rings.flatMap((ring) =>
    ring.spaces.filter(({ card }) => card && named.includes(card)).map((one) => factsOf(ring, one)),
  );
  const price = named.length > 0 && note !== about && note.length <= PRICE;
  const faces = named.length === 1 && !facts.length ? printedOn(game, named[0]) : "";
  const hint = move === builder.hinted ? HINT : "";
  const values = withRecordsDescribed(context, move, move.values);
  return {
    title: `${hint}${move.title ?? labelledTitle(game, move.verb, values)}${price ? ` · ${note}` : ""}`,
    text: `${price ? (effects.length ? "" : about) : note} ${faces} ${tileFacts(context, move)}`.trim(),
    extra: facts.join(" "),
    effects,
    warning,
  };
}

/**
 * The fullest names for these spaces that a preview has room for.
 * @param {Ring} ring
 * @param {Space[]} spaces
 */
function fittingNames(ring, spaces) {
  const stubs = spaces.map((space) => shortName(ring, space));
  if (innerWidth < NARROW) return stubs;
  const room = Math.min(innerWidth, innerHeight) / PIXELS_PER_LETTER;
  const fits = (/** @type {string[]} */ names) =>
    names.join("").length + BADGE * names.length <= room;
  const full = spaces.map(({ name }) => name);
  if (fits(full)) return full;
  const trimmed = full.map((name) => withoutCommonEnding(ring, name));
  if (fits(trimmed)) return trimmed;
  // A stub of two words, such as "Pe Ra", is too hard to read away from the board.
  return stubs.map((stub, at) =>
    stub.includes(" ") ? trimmed[at].replace(/(\S{4})\S{2,}/g, "$1.") : stub,
  );
}

/**
 * A name without a last word that other spaces have too, such as "Avenue", if the rest is unique.
 * @param {Ring} ring
 * @param {string} name
 */
function withoutCommonEnding({ spaces }, name) {
  const cut = name.lastIndexOf(" ");
  const [start, ending] = [name.slice(0, cut), name.slice(cut)];
  const others = spaces.map((space) => space.name).filter((other) => other !== name);
  const isCommon = cut > 0 && others.some((other) => other.endsWith(ending));
  return isCommon && !others.some((other) => other.startsWith(start)) ? start : name;
}

/**
 * A set of cards so far. If every legal set has the same sum, this shows how near it is.
 * @param {SceneContext} context
 * @param {number} verb
 * @param {Value} cards
 */
function describePicked(context, verb, cards, move = context.builder.selected) {
  const { builder } = context;
  const { game } = builder;
  const ranks = (/** @type {Value} */ set) => set.map((card) => game.cards[`${card}`]?.rank ?? NaN);
  const sum = (/** @type {Value} */ set) => ranks(set).reduce((total, rank) => total + rank, 0);
  const [goal, ...otherGoals] = new Set(builder.nextValues(verb).map(sum));
  const working = cards.length > 1 ? `${ranks(cards).join(" + ")} = ` : "";
  const isBig = builder.matching(verb).some(({ pool }) => pool);
  const exact = !isBig && !Number.isNaN(goal) && !otherGoals.length;
  const tally = exact ? `${working}${sum(cards)} of ${goal}.` : `${cards.length} picked.`;
  const { text = builder.confirm ? "" : "Pick more.", ...rest } = move
    ? describeMove(context, move)
    : {};
  const title = moveTitle(game, verb, [...builder.values, cards]);
  return { ...rest, title, text: `${tally} ${text}` };
}

/**
 * The wordiest descriptions that a tap could bring up at this stage of a move.
 * @param {SceneContext} context
 */
export function longestDescriptions(context) {
  const { builder } = context;
  const size = (/** @type {Move} */ { text, note, warning, marks }) =>
    note || warning || marks ? JSON.stringify([text, note, warning, marks]).length : text.length;
  const moves = builder.openVerbs.flatMap((verb) => {
    const picksSet = builder.nextPart(verb)?.kind === "cards";
    const sized = builder.matching(verb).map((move) => ({ move, size: size(move) }));
    const longest = sized.sort((a, b) => b.size - a.size).map(({ move }) => move);
    return longest
      .slice(0, picksSet ? FEW_SETS : MANY)
      .map((move) =>
        picksSet
          ? describePicked(context, verb, move.values[builder.values.length], move)
          : describeMove(context, move),
      );
  });
  const hinted = moves.map((one) => ({ ...one, title: HINT + one.title }));
  const things = !builder.isBegun && !builder.given.length ? descriptions(context).values() : [];
  return [...hinted, ...things, ...wordiestCells(context)];
}

/** @param {SceneContext} context */
function wordiestCells(context) {
  const { parts } = context;
  const cells = boardsIn(parts).flatMap((part) =>
    Object.keys(part.tokens).flatMap(
      (name) => describeCell(context, cellId(parts, part, name)) ?? [],
    ),
  );
  return cells.sort((a, b) => (b.text?.length ?? 0) - (a.text?.length ?? 0)).slice(0, FEW_SETS);
}

/**
 * Everything in the scene that can be read, by its id.
 * @param {SceneContext} context
 */
function descriptions(context) {
  const { game } = context.viewpoint;
  /** @type {Map<string, Description>} */
  const found = new Map();
  const mapped = context.parts.some((part) => part.kind === "world");
  for (const part of context.parts) {
    if (part.kind === "ring") {
      part.spaces.forEach((space, index) => {
        const { name: title, barred: warning } = space;
        found.set(spaceId(context, part, index), { title, warning, text: factsOf(part, space) });
      });
      continue;
    }
    for (const card of cardsIn(part).filter((card) => !isStandard(game, card)))
      found.set(`card ${card}`, { title: card, text: printedOn(game, card) });
    const picksHere = (part.kind === "panel" ? part.parts : [part]).filter((one) =>
      context.cardVerbs.has(one),
    );
    for (const card of picksHere.flatMap(cardsIn)) {
      const warning = "You can't pick this just now.";
      found.set(`barred ${card}`, { title: card, warning, text: printedOn(game, card) });
    }
    if (part.kind === "panel" && mapped) {
      const figures = part.parts.flatMap((one) =>
        "value" in one ? `${one.label} ${formatValue(one.value)}` : [],
      );
      const text = [...figures, part.status].filter(Boolean).join(", ");
      found.set(`seat ${part.seat}`, { title: seatPlaceholder(part.seat), text });
    }
  }
  return found;
}

/**
 * @param {Game} game
 * @param {string} card
 */
function printedOn(game, card) {
  const { traits = [], text = "" } = game.cards[card] ?? {};
  const all = `${traits.length ? `${capitalise(traits.join(", "))}.` : ""} ${text}`.trim();
  // The bar keeps room for the longest of these, which must not crowd out the table.
  return all.length > ON_CARD ? `${clipped(all, ON_CARD - 50)} ${ENLARGE}` : all;
}

/**
 * @param {Viewpoint} viewpoint
 * @param {Description} description
 */
export function drawDescription(viewpoint, { title, text, warning, extra, effects = [] }) {
  const marks = [...new Set(effects.map(({ mark }) => mark))];
  const groups = marks
    .sort((a, b) => parseFloat(b) - parseFloat(a) || 0)
    .map((mark) =>
      effects
        .filter((effect) => effect.mark === mark)
        .map(({ name, owner }, at) => [
          h(
            "span.effect",
            {},
            !at && h("span.mark", {}, mark),
            name,
            owner !== null && badge(owner),
          ),
          " ",
        ]),
    );
  return h(
    "div.description",
    {},
    h("b", {}, richText(viewpoint, title)),
    warning && [" ", h("strong.warning", {}, richText(viewpoint, warning))],
    text && h("p", {}, richText(viewpoint, text)),
    groups.length > 0 && h("p.effects", {}, groups),
    extra && h("p.wide-only.faint", {}, richText(viewpoint, extra)),
  );
}

/**
 * What lies over the table without moving it: cards to pick from, an open paper or stack, or a hint.
 * @param {SceneContext} context
 */
export function drawTray(context) {
  const { viewpoint, builder, parts } = context;
  if (builder.advice) return drawHint(context, builder.advice);
  const paper = parts
    .filter((part) => part.kind === "paper")
    .find(({ label }) => builder.inspected === `paper ${label}`);
  const close = iconButton("close", "Close", { onclick: () => builder.inspect(null) });
  const opened = paper ? drawPaper(viewpoint, paper) : drawOpenStack(context);
  const content = opened ? [opened, close] : drawCardTray(context);
  return content && h("div.tray", {}, content);
}
