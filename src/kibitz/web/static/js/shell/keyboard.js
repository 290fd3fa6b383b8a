// Playing by keyboard: arrow keys among cards and spaces, and focus that survives a redraw.

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @type {"keyboard" | "mouse" | "touch"} How the person last acted. A pen counts as touch. */
export let device = "mouse";

addEventListener(
  "pointerdown",
  (event) => (device = event.pointerType === "mouse" ? "mouse" : "touch"),
  true,
);
addEventListener("keydown", () => (device = "keyboard"), true);

/**
 * A keydown handler for a group of buttons.
 * @param {KeyboardEvent} event
 */
export function arrowKeys(event) {
  const buttons = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === document.activeElement);
  if (at < 0 || !(event.key in STEPS)) return;
  event.preventDefault();
  buttons.at((at + STEPS[event.key]) % buttons.length)?.focus();
}

/**
 * Redraw. If that removes what had the focus, give it to the first of these that is on the page.
 * @param {() => void} redraw
 * @param {string[]} selectors the last is where focus rests until there is something better
 */
export function keepingFocus(redraw, selectors) {
  const focused = document.activeElement;
  const find = () => selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  const resting = focused?.matches(selectors.at(-1) ?? "") && find() === focused;
  const box = focused instanceof HTMLInputElement && focused.type === "text" ? focused : null;
  const [start, end] = [box?.selectionStart ?? 0, box?.selectionEnd ?? 0];
  redraw();
  // Someone who was typing goes on typing, or their next space would press a button.
  const twin = box?.id && !box.isConnected && document.getElementById(box.id);
  if (twin instanceof HTMLInputElement) {
    twin.focus();
    return twin.setSelectionRange(start, end);
  }
  if (device !== "keyboard" || (focused?.isConnected && !resting)) return;
  /** @type {HTMLElement | undefined} */ (find())?.focus();
}
