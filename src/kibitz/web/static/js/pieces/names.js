// Players' names, shortened where they must be in a way that still tells them apart.

import { h } from "../dom.js";

const IN_TEXT = 22; // In a sentence, a name has at most so many letters.
const FEWEST = 3;

/**
 * Keep so many letters of a name: its start, and the places where it first differs from the others.
 * "Alexandria Montague" and "Alexandria Montgomery" become "Ale…Monta…" and "Ale…Montg…".
 * @param {string} name
 * @param {string[]} others
 * @param {number} length
 */
export function abbreviate(name, others, length) {
  const letters = [...name];
  if (letters.length <= length + 1) return name;
  const differences = others
    .filter((other) => other !== name)
    .map((other) => letters.findIndex((letter, at) => letter !== [...other][at]))
    .map((at) => (at < 0 ? letters.length - 1 : at));
  // The letters that lead up to a difference, in the same word, are worth more than those after it.
  const distance = (/** @type {number} */ at, /** @type {number} */ to) =>
    at > to ? 3 * (at - to) : letters.slice(at, to).includes(" ") ? Infinity : 0.6 * (to - at);
  const cost = (/** @type {number} */ at) =>
    Math.min(at, ...differences.filter((to) => to >= length).map((to) => distance(at, to)));
  const order = [...letters.keys()].sort((a, b) => cost(a) - cost(b));
  const kept = new Set([...differences, ...order.slice(0, length)]);
  // An ellipsis would be no shorter than a single letter.
  const shown = letters.map((letter, at) =>
    kept.has(at) || (kept.has(at - 1) && kept.has(at + 1)) ? letter : "…",
  );
  return shown.join("").replace(/[ -]?…+ ?/g, "…");
}

/** @type {(viewpoint: Viewpoint) => string[]} */
const namesAt = ({ seats }) => seats.flatMap((player) => player?.name ?? []);

/**
 * A name in a sentence. The whole of it is still there for screen readers, and for copying.
 * @param {Viewpoint} viewpoint
 * @param {string} name
 */
export function nameInText(viewpoint, name) {
  const short = abbreviate(name, namesAt(viewpoint), IN_TEXT);
  return h("bdi", { title: name, "data-short": short !== name && short }, h("span", {}, name));
}

/**
 * A name that has a line to itself. `fitNames` shortens it to that line.
 * @param {string} name
 */
export const nameLabel = (name) => h("bdi.person", { key: name, title: name }, h("span", {}, name));

const ruler = document.createElement("canvas").getContext("2d");

/**
 * @param {Element} root
 * @param {Viewpoint} viewpoint
 */
export function fitNames(root, viewpoint) {
  const labels = [...root.querySelectorAll(".person")];
  for (const label of labels) label.removeAttribute("data-short");
  const shortened = labels.map((label) => {
    const [name, room] = [label.textContent ?? "", label.clientWidth];
    if (!ruler || label.scrollWidth <= room) return null;
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(label);
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    for (let length = name.length - 2; ; length--) {
      const short = abbreviate(name, namesAt(viewpoint), length);
      if (length <= FEWEST || ruler.measureText(short).width < room - 1) return short;
    }
  });
  shortened.forEach((short, at) => short && labels[at].setAttribute("data-short", short));
}
