// Putting a game's sentences on the page and into speech, with names for seats and cards drawn.

import { h } from "./dom.js";
import { cardInText, spokenCard } from "./pieces/cards.js";
import { seatColour } from "./pieces/seats.js";

const NAMED = /\bPlayer \d{1,2}\b|(?<![\w$])(?:10|[2-9AJQK])[CDHS]\b/.source;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Setting} value */
export function shown(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "number" ? value.toLocaleString("en") : value;
}

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/**
 * A seat as the engine spells it, for `written` or `spoken` to turn into a name.
 * @param {number} seat
 */
export const player = (seat) => `Player ${seat + 1}`;

/**
 * @param {Company} company
 * @param {number} seat
 */
export function nameOf(company, seat) {
  const [role, name] = [company.game.roles[seat], personAt(company, seat)];
  return role ? `${role} (${name})` : name;
}

/** @type {(company: Company, seat: number) => string} */
export const shortNameOf = (company, seat) => company.game.roles[seat] ?? personAt(company, seat);

/** @type {(company: Company, seat: number) => string} */
export const personAt = (company, seat) =>
  seat === company.seat ? "You" : (company.seats[seat]?.name ?? player(seat));

/**
 * @param {Company} company
 * @param {string} text
 */
export const written = (company, text) =>
  reworded(
    company,
    text,
    (name, seat) => h("bdi.name", { style: seatColour(seat) }, name),
    (card) => cardInText(company.game, card),
  );

/**
 * @param {Company} company
 * @param {string} text
 */
export const spoken = (company, text) =>
  reworded(
    company,
    text,
    (name) => name,
    (card) => spokenCard(company.game, card),
  ).join("");

/**
 * A move as a phrase, such as `insure Player 2`.
 * @param {Game} game
 * @param {number} verb
 * @param {Value[]} values
 */
export function phrase(game, verb, values) {
  const { name, parts } = game.verbs[verb];
  const words = values.map((value, index) =>
    parts[index].kind === "seat"
      ? (game.roles[Number(value[0])] ?? player(Number(value[0])))
      : value.map(shown).join(" "),
  );
  return [name, ...words].join(" ");
}

/** @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ["second", 1];
  const count = Math.round(seconds / size);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/**
 * @template T
 * @param {Company} company
 * @param {string} text
 * @param {(name: string, seat: number) => T} asName
 * @param {(card: string) => T} asCard
 */
function reworded(company, text, asName, asCard) {
  const { roles } = company.game;
  const words = roles.map((role) => `\\b${role.replace(/\W/g, "\\$&")}\\b`);
  const pieces = text.split(new RegExp(`(${[NAMED, ...words].join("|")})`));
  return pieces.map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (roles.includes(piece)) return asName(piece, roles.indexOf(piece));
    if (company.game.cards[piece]?.suit) return asCard(piece);
    const seat = piece.startsWith("Player") ? Number(piece.slice(7)) - 1 : -1;
    if (!company.seats[seat]) return piece;
    const opens = /(^|[.!?]\s+)$/.test(pieces.slice(0, index).join(""));
    return asName(
      seat === company.seat && !opens && !roles.length ? "you" : nameOf(company, seat),
      seat,
    );
  });
}
