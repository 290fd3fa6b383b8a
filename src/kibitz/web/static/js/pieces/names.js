// Players' names, shortened where they must be in a way that still tells them apart.

import { h } from "../dom.js";
import { abbreviate } from "./abbreviate.js";

const IN_TEXT = 22; // In a sentence, a name has at most so many letters.

/** @type {(viewpoint: Viewpoint) => string[]} */
const namesAt = ({ seats }) => seats.map((player) => player?.name ?? "");

/**
 * A name in a sentence. The whole of it is still there for screen readers, and for copying.
 * @param {Viewpoint} viewpoint
 * @param {string} name
 */
export function nameInText(viewpoint, name) {
  const short = abbreviate(name, namesAt(viewpoint), (text) => [...text].length <= IN_TEXT);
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
    const fits = (/** @type {string} */ text) => ruler.measureText(text).width < room - 1;
    return abbreviate(name, namesAt(viewpoint), fits);
  });
  shortened.forEach((short, at) => short && labels[at].setAttribute("data-short", short));
}
