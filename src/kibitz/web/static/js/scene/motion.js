// Animating what moved. The server does not say, so two drawings of the table are compared.

import { moveTokens, tokensIn } from "../board/motion.js";

const FLIGHT = {
  duration: 420,
  easing: "cubic-bezier(.3,.7,.3,1)",
  fill: /** @type {const} */ ("backwards"),
};
const STAGGER = 45; // So many milliseconds pass between one card and the next.
const MOST_IN_FLIGHT = 40;

/**
 * A card where it lies. One in a stack, or face down, has no name.
 * @typedef {{place: string, name: string, element: Element, box: DOMRect, stacked: boolean,
 *   isWhole: boolean}} CardPosition
 */

/**
 * Redraw, and animate the difference.
 * @param {Element} root
 * @param {() => void} redraw
 */
export function withMotion(root, redraw) {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return redraw();
  for (const animation of root.getAnimations({ subtree: true })) {
    if (animation.id === "flight") animation.finish();
  }
  const [cards, values, tokens] = [cardsIn(root), valuesIn(root), tokensIn(root)];
  const hadBoard = root.querySelector(".board");
  redraw();
  if (hadBoard) moveTokens(tokens, tokensIn(root), { ...FLIGHT, id: "piece" });
  if (cards.length) moveCards(cards, cardsIn(root));
  for (const [key, { element, text }] of valuesIn(root)) {
    const before = values.get(key)?.text;
    if (before !== undefined && before !== text) flash(element, before, text);
  }
}

/**
 * @param {Element} root
 * @returns {CardPosition[]}
 */
function cardsIn(root) {
  return [...root.querySelectorAll("[data-place]")].flatMap((holder) => {
    const place = holder.getAttribute("data-place") ?? "";
    const count = holder.getAttribute("data-count");
    const lying = (/** @type {Element} */ element) => {
      const [name, stacked] = [element.getAttribute("data-card") ?? "", count !== null];
      const isWhole = Boolean(element.querySelector(".card.whole")?.clientWidth);
      return { place, name, element, box: element.getBoundingClientRect(), stacked, isWhole };
    };
    return count === null
      ? [...holder.querySelectorAll("[data-card]")].map(lying)
      : Array(Number(count)).fill(lying(holder));
  });
}

/** @param {Element} root */
function valuesIn(root) {
  const entries = [...root.querySelectorAll("[data-value]")].map((element) => {
    const text = element.getAttribute("data-faces") ?? element.textContent ?? "";
    return /** @type {const} */ ([element.getAttribute("data-value"), { element, text }]);
  });
  return new Map(entries);
}

/**
 * Pair each card with where it was, from the surest guess to the loosest.
 * @param {CardPosition[]} before
 * @param {CardPosition[]} after
 */
function moveCards(before, after) {
  /** @type {((from: CardPosition, to: CardPosition) => boolean)[]} */
  const guesses = [
    (from, to) => from.place === to.place && from.name === to.name,
    (from, to) => from.name !== "" && from.name === to.name,
    (from, to) => from.name !== "" && to.stacked,
    (from, to) => from.place === to.place && !from.name,
    (from, to) => from.stacked && !to.stacked,
    (from, to) => !from.name || !to.name,
  ];
  const deck = before.find((card) => card.stacked);
  const sources = [...before];
  let [unpaired, flying] = [after, 0];
  for (const guess of guesses) {
    unpaired = unpaired.filter((to) => {
      const index = sources.findIndex((from) => guess(from, to));
      if (index < 0) return true;
      const [from] = sources.splice(index, 1);
      if (from.place === to.place) slide(from, to);
      else if (flying < MOST_IN_FLIGHT) fly(from, to, flying++);
      return false;
    });
  }
  // A deck that is dealt afresh keeps its size, so the cards that are left over came from it.
  for (const to of unpaired)
    if (deck && !to.stacked && flying < MOST_IN_FLIGHT) fly(deck, to, flying++);
}

/**
 * @param {CardPosition} from
 * @param {CardPosition} to
 */
function slide(from, to) {
  if (to.stacked) return;
  if (from.name !== to.name)
    to.element.animate({ scale: ["0 1", "1 1"] }, { ...FLIGHT, id: "flight" });
  if (Math.hypot(from.box.x - to.box.x, from.box.y - to.box.y) > 2) fly(from, to, 0);
}

/**
 * @param {CardPosition} from
 * @param {CardPosition} to
 * @param {number} order
 */
function fly(from, to, order) {
  const offset = `translate(${from.box.x - to.box.x}px, ${from.box.y - to.box.y}px)`;
  const transform = [`${offset} scale(${from.box.height / to.box.height || 1})`, "none"];
  const timing = { ...FLIGHT, delay: order * STAGGER, id: "flight" };
  if (!to.stacked) return void to.element.animate({ transform }, timing);
  const ghost = document.createElement("span");
  ghost.className = "ghost";
  const shown = from.element.querySelector(from.isWhole ? ".whole" : ".card:not(.whole)");
  ghost.append(shown?.cloneNode(true) ?? "");
  Object.assign(ghost.style, { left: `${to.box.x}px`, top: `${to.box.y}px` });
  ghost.style.setProperty("--card", `${to.box.width}px`);
  document.body.append(ghost);
  ghost.animate({ transform }, timing).finished.finally(() => ghost.remove());
}

/**
 * A value that changed swells, and a number says by how much.
 * @param {Element} element
 * @param {string} before
 * @param {string} after
 */
function flash(element, before, after) {
  if (element.matches(".throw"))
    return void element.animate({ rotate: ["-25deg", "12deg", "0deg"] }, FLIGHT);
  element.animate({ scale: [1.5, 1] }, FLIGHT);
  const amount = (/** @type {string} */ text) =>
    Number(text.replace("−", "-").replace(/[$,]/g, ""));
  const change = amount(after) - amount(before);
  if (!change || element.closest(".track")) return;
  const [note, box] = [document.createElement("span"), element.getBoundingClientRect()];
  const middle = box.x + box.width / 2;
  note.className = "change";
  note.setAttribute("aria-hidden", "true");
  note.textContent = `${change > 0 ? "+" : "−"}${Math.abs(change).toLocaleString("en")}`;
  Object.assign(note.style, {
    left: `${middle + element.clientWidth / 2 + 2}px`,
    top: `${box.y + box.height / 2 - 8}px`,
  });
  document.body.append(note);
  note
    .animate({ translate: ["0 6px", "0 -8px"], opacity: [0, 1, 1, 1, 0] }, 1400)
    .finished.finally(() => note.remove());
}
