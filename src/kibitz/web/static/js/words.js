// Putting a game's sentences on the page and into speech, with names for seats and cards drawn.

import { h } from "./dom.js";
import { cardInText, spokenCard } from "./pieces/cards.js";
import { nameInText } from "./pieces/names.js";
import { seatColour } from "./pieces/seats.js";

const NAMED = /\bPlayer \d{1,2}\b|(?<![\w$])(?:10|[2-9AJQK])[CDHS]\b/.source;
const POSSESSIVE = /^['’]s\b/;

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Setting} value */
export function formatValue(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? value.toLocaleString("en") : value;
}

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(items: string[], type?: Intl.ListFormatType) => string} */
export const listed = (items, type) => new Intl.ListFormat("en-GB", { type }).format(items);

/**
 * A seat as the engine spells it, for `richText` or `spokenText` to turn into a name.
 * @param {number} seat
 */
export const seatPlaceholder = (seat) => `Player ${seat + 1}`;

/**
 * @param {Viewpoint} viewpoint
 * @param {number} seat
 */
export function nameOf(viewpoint, seat) {
  const [role, name] = [viewpoint.game.roles[seat], personAt(viewpoint, seat)];
  return role ? `${role} (${name})` : name;
}

/** @type {(viewpoint: Viewpoint, seat: number) => string} */
export const personAt = (viewpoint, seat) =>
  seat === viewpoint.seat ? "You" : (viewpoint.seats[seat]?.name ?? seatPlaceholder(seat));

/**
 * @param {Viewpoint} viewpoint
 * @param {string} text
 */
export const richText = (viewpoint, text) =>
  reworded(
    viewpoint,
    text,
    (seat, role, person) => {
      const name = person && nameInText(viewpoint, person);
      const both = role && name && [role, " (", name, ")"];
      return h("span.name", { style: seatColour(seat) }, both || role || name);
    },
    (card) => cardInText(viewpoint.game, card),
  );

/**
 * @param {Viewpoint} viewpoint
 * @param {string} text
 */
export const spokenText = (viewpoint, text) =>
  reworded(
    viewpoint,
    text,
    (_, role, person) => (role && person ? `${role} (${person})` : role || person),
    (card) => spokenCard(viewpoint.game, card),
  ).join("");

/**
 * The seats that a sentence names.
 * @type {(viewpoint: Viewpoint, text: string) => number[]}
 */
export const seatsNamedIn = (viewpoint, text) =>
  reworded(
    viewpoint,
    text,
    (seat) => seat,
    () => -1,
  ).flatMap((piece) => (typeof piece === "number" && piece >= 0 ? piece : []));

/** @param {Value} value */
const isSpaced = (value) => value.some((one) => String(one).includes(" "));

/** @type {(game: Game, part: Verb["parts"][number], value: Value) => string} */
export const valueText = (game, { kind }, value) =>
  kind === "seat"
    ? (game.roles[Number(value[0])] ?? seatPlaceholder(Number(value[0])))
    : kind === "cell"
      ? String(value[0])
      : value.map(formatValue).join(isSpaced(value) ? ", " : " ") || "no cards";

/**
 * Whether a move's values would mean nothing without the names of its parts.
 * @type {(verb: Verb, values: Value[]) => boolean}
 */
export const needsPartNames = ({ parts }, values) =>
  values.some(([value]) => typeof value === "boolean") ||
  (!parts.some(({ separator }) => separator) &&
    ((parts.length > 2 && parts.some(({ kind }) => kind !== "cell")) ||
      parts.filter(({ kind }) => kind === "option").length > 1));

/**
 * A move as a heading, such as `Insure Player 2` or `Reroll: first yes, second no`.
 * @param {Game} game
 * @param {number} verb
 * @param {Value[]} values
 */
export function moveTitle(game, verb, values) {
  const { name, parts, built_in } = game.verbs[verb];
  const texts = values.map((value, at) => valueText(game, parts[at], value));
  if (texts.length && needsPartNames(game.verbs[verb], values))
    return `${capitalise(name)}: ${texts.map((text, at) => `${parts[at].name} ${text}`).join(", ")}`;
  const words = texts.flatMap((text, at) => [parts[at].separator ?? [], text].flat());
  const isAnswer = built_in && words.length > 0;
  if (isAnswer && parts[0].kind === "cell") return words.join(" ");
  return capitalise([isAnswer ? "" : name, ...words].join(" ").trim());
}

/** @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ["second", 1];
  return plural(Math.round(seconds / size), unit);
}

/**
 * @template T
 * @param {Viewpoint} viewpoint
 * @param {string} text
 * @param {(seat: number, role: string, person: string) => T} asName
 * @param {(card: string) => T} asCard
 */
function reworded(viewpoint, text, asName, asCard) {
  const { roles } = viewpoint.game;
  const words = roles.map((role) => `\\b${role.replace(/\W/g, "\\$&")}\\b`);
  const pieces = text.split(new RegExp(`(${[NAMED, ...words].join("|")})`));
  const isMine = (/** @type {number} */ at) =>
    viewpoint.seat !== null &&
    !roles.length &&
    pieces[at] === seatPlaceholder(viewpoint.seat) &&
    POSSESSIVE.test(pieces[at + 1]);
  return pieces.map((piece, index) => {
    if (index % 2 === 0) return isMine(index - 1) ? piece.replace(POSSESSIVE, "") : piece;
    if (roles.includes(piece)) return asName(roles.indexOf(piece), piece, "");
    if (viewpoint.game.cards[piece]?.suit) return asCard(piece);
    const seat = piece.startsWith("Player") ? Number(piece.slice(7)) - 1 : -1;
    if (!viewpoint.seats[seat]) return piece;
    const opens = /(^|[.!?]\s+)$/.test(pieces.slice(0, index).join(""));
    const lower = seat === viewpoint.seat && !opens && !roles.length;
    const person = lower ? "you" : personAt(viewpoint, seat);
    return asName(seat, roles[seat] ?? "", isMine(index) ? `${person}r` : person);
  });
}
