// Enlarging a card: by holding a finger on it, by a right click, by the Z key, or from the menu.
// None of those is a tap, so none can play the card.

import { h, render } from "../dom.js";
import { describedCard, spokenCard } from "../pieces/cards.js";
import { drawDesign } from "../pieces/designs.js";
import { iconButton } from "../pieces/icons.js";

const HOLD = 450; // milliseconds
const WANDER = 10; // A finger that moves more pixels than this is scrolling.
/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

const dialog = document.createElement("dialog");
dialog.className = "enlarged";
dialog.setAttribute("aria-label", "Enlarged card");

/** @type {Game["designs"]} */
let designs;
/** @type {(card?: string) => void} */
let open = () => {};

/** Whether there is a card on the table that could be enlarged. */
export const canEnlarge = () => cardsOnTable().length > 0;

/** Enlarge the first card of my own, or else the first on the table. */
export const enlargeCards = () =>
  open(cardAt(document.querySelector(".own-pane .slot:not(.hidden)")));

/**
 * Call this once, on a page that draws the game's table.
 * @param {Game} game
 */
export function allowEnlarging(game) {
  designs = game.designs;
  open = (card) => {
    const cards = cardsOnTable();
    if (dialog.open || !cards.length) return;
    show(game, cards, Math.max(cards.indexOf(card ?? ""), 0));
    document.body.append(dialog);
    dialog.showModal();
  };
  addEventListener("keydown", onKey);
  addEventListener("contextmenu", (event) => {
    const card = cardAt(event.target);
    if (card || dialog.open) event.preventDefault();
    if (card) open(card);
  });
  watchHolds();
}

/** @param {KeyboardEvent} event */
function onKey({ key, target, ctrlKey, metaKey, altKey, repeat }) {
  if (key?.toLowerCase() !== "z" || ctrlKey || metaKey || altKey || repeat) return;
  if (target instanceof Element && target.matches("input, textarea, select")) return;
  if (dialog.open) return dialog.close();
  if (document.querySelector("#dialog[open]")) return;
  const card = cardAt(document.querySelector("[data-card]:hover")) ?? cardAt(target);
  if (card) open(card);
  else enlargeCards();
}

function watchHolds() {
  let [timer, x, y, isHeld] = [0, 0, 0, false];
  const cancel = () => clearTimeout(timer);
  /** @param {PointerEvent} event */
  const press = (event) => {
    cancel();
    [x, y, isHeld] = [event.clientX, event.clientY, false];
    const card = event.isPrimary && event.pointerType !== "mouse" && cardAt(event.target);
    if (card) timer = setTimeout(() => ((isHeld = true), open(card)), HOLD);
  };
  /** @param {PointerEvent} event */
  const move = (event) => Math.hypot(event.clientX - x, event.clientY - y) > WANDER && cancel();
  /** @param {MouseEvent} event */
  const swallow = (event) => {
    if (isHeld && event.detail) event.stopPropagation(); // Lifting the finger is not a tap.
    isHeld = false;
  };
  addEventListener("pointerdown", press, true);
  addEventListener("pointermove", move, true);
  addEventListener("pointerup", cancel, true);
  addEventListener("pointercancel", cancel, true);
  addEventListener("click", swallow, true);
}

/** @param {EventTarget | null} target */
function cardAt(target) {
  const holder = target instanceof Element ? target.closest("[data-card]") : null;
  const card = holder?.getAttribute("data-card");
  return card && Object.hasOwn(designs ?? {}, card) ? card : undefined;
}

/** Each different card that is face up. In an open dialog, only its own cards count. */
function cardsOnTable() {
  const root = document.querySelector("dialog[open] [data-card]")?.closest("dialog") ?? document;
  return [
    ...new Set([...root.querySelectorAll("[data-card]")].flatMap((one) => cardAt(one) ?? [])),
  ];
}

/**
 * @param {Game} game
 * @param {string[]} cards
 * @param {number} at
 */
function show(game, cards, at) {
  const card = cards[at];
  const turn = (/** @type {number} */ step) =>
    show(game, cards, (at + step + cards.length) % cards.length);
  dialog.onkeydown = ({ key }) => void (Object.hasOwn(STEPS, key) && turn(STEPS[key]));
  dialog.onclick = ({ target }) => {
    if (!(target instanceof Element && target.closest(".turn"))) dialog.close();
  };
  /** @type {(name: "back" | "next", label: string, step: number) => Content} */
  const turner = (name, label, step) =>
    cards.length > 1 &&
    iconButton(name, label, { class: { turn: true }, onclick: () => turn(step) });
  render(
    dialog,
    designs && h("div", { title: spokenCard(game, card) }, drawDesign(designs[card], "zoomed")),
    h("p.unseen", { role: "status" }, describedCard(game, card)),
    h(
      "div.turners",
      {},
      turner("back", "Previous card", -1),
      iconButton("close", "Close", { autofocus: true }),
      turner("next", "Next card", 1),
    ),
  );
}
