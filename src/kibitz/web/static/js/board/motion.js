// Sliding the pieces that moved, and turning over those that changed where they stand.

/** @typedef {{element: Element, board: Element | null, on: string, what: string, amount: string, at: number[]}} Lying */

const MOST_MOVING = 60;

/**
 * @param {Element} root
 * @returns {Lying[]}
 */
export const tokensIn = (root) =>
  [...root.querySelectorAll(".token")].map((element) => {
    const read = (/** @type {string} */ name) => element.getAttribute(`data-${name}`) ?? "";
    const [board, at] = [element.closest(".board"), read("at").split(" ").map(Number)];
    return { element, board, on: read("on"), what: read("token"), amount: read("amount"), at };
  });

/**
 * @param {Lying[]} before
 * @param {Lying[]} after
 * @param {KeyframeAnimationOptions} timing
 */
export function moveTokens(before, after, timing) {
  const gone = [...before];
  /** @type {(one: Lying, other: Lying) => boolean} */
  const isSameCell = (one, other) => one.board === other.board && one.on === other.on;
  const come = after.filter((to) => {
    const at = gone.findIndex((from) => isSameCell(from, to) && from.what === to.what);
    const [from] = at < 0 ? [] : gone.splice(at, 1);
    if (from && from.amount !== to.amount) to.element.animate({ scale: [1.35, 1] }, timing);
    return !from;
  });
  if (come.length > MOST_MOVING) return;
  // A tile that has an owner is one of their pieces.
  const isTile = (/** @type {Lying} */ { element }) => element.matches(".tile:not(.owned)");
  // A piece whose place another has taken was turned over or captured, and went nowhere.
  const movers = gone.filter(
    (from) => !isTile(from) && !come.some((to) => isSameCell(from, to) && !isTile(to)),
  );
  const distance = (/** @type {Lying} */ from, /** @type {Lying} */ to) =>
    Math.hypot(from.at[0] - to.at[0], from.at[1] - to.at[1]);
  for (const to of come) {
    const [from] = movers
      .filter(({ board, what }) => board === to.board && what === to.what)
      .sort((one, other) => distance(one, to) - distance(other, to));
    if (from) {
      movers.splice(movers.indexOf(from), 1);
      const offset = `${from.at[0] - to.at[0]}px ${from.at[1] - to.at[1]}px`;
      to.element.animate({ translate: [offset, "0 0"] }, timing);
    } else if (gone.some((one) => isSameCell(one, to) && isTile(one) === isTile(to))) {
      to.element.animate({ scale: ["0 1", "1 1"] }, timing);
    } else {
      to.element.animate({ scale: [1.5, 1], opacity: [0, 1] }, timing);
    }
  }
}
