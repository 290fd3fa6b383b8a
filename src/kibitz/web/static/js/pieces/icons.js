// Icons, drawn with a line on a square of 24, since a device may have no font for a symbol.

import { h } from "../dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  bulb: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  clock: "M12 7v5l3 2M12 3a9 9 0 1 0 .01 0",
  close: "M6 6l12 12M18 6 6 18",
  crown: "M4 18 3 7l5 4 4-6 4 6 5-4-1 11z",
  first: "M6 5v14M18 5l-7 7 7 7",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  last: "M18 5v14M6 5l7 7-7 7",
  lock: "M6 11h12v9H6zM8 11V8a4 4 0 0 1 8 0v3",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M5 12h14",
  next: "M9 5l7 7-7 7",
  offline: "M3 9c5-5 13-5 18 0M7 13c3-3 7-3 10 0M12 18h.01M4 3l16 17",
  pause: "M8 5v14M16 5v14",
  play: "M7 5v14l12-7z",
  plus: "M5 12h14M12 5v14",
  star: "m12 3 2.7 5.8 6.3.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  talk: "M4 5h16v11H10l-5 4v-4H4z",
  undo: "M8 5 3 10l5 5M3 10h11a5 5 0 0 1 0 10h-3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));

/**
 * @param {IconName} name
 * @param {string} label
 * @param {Record<string, any>} props
 */
export const iconButton = (name, label, props) =>
  h("button.round", { type: "button", "aria-label": label, title: label, ...props }, icon(name));
