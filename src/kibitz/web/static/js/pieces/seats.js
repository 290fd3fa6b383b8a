// A seat's colour and badge. The badge has the seat's number, so colour is never the only sign.

import { h } from "../dom.js";

const HUES = [245, 25, 150, 310, 70, 195, 350, 115, 280, 48, 172, 5, 220, 95, 330, 132];

/** @param {number} seat */
export const seatColour = (seat) => ({ "--seat": HUES[seat % HUES.length] });

/** @param {number} seat */
export const badge = (seat) =>
  h("span.badge", { style: seatColour(seat), "aria-hidden": true }, seat + 1);
