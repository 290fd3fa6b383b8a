// Taking and giving up seats. The server keeps a copy of them, since a browser may clear its own.

import { dropSeat, heldSeats, storeSeat } from "../storage.js";
import { request } from "../api.js";

/** @typedef {import("../storage.js").HeldSeat} HeldSeat */

export const MAX_TABLES = 100; // This is the server's limit for one request.

/** Get back any seats that this browser has lost, and send the server those that it lacks. */
export async function syncSeats() {
  /** @type {HeldSeat[] | null} */
  const copies = await request("GET", "/client/seats").catch(() => null);
  if (!copies) return;
  const own = heldSeats();
  for (const copy of copies)
    if (!own.some(({ id, seat }) => id === copy.id && seat === copy.seat)) storeSeat(copy);
  const lacking = own
    .slice(0, MAX_TABLES)
    .filter(({ id, token }) => !copies.some((copy) => copy.id === id && copy.token === token));
  if (lacking.length) sendCopies(lacking).catch(() => {}); // The next page tries again.
}

/** @param {HeldSeat[]} seats */
async function sendCopies(seats) {
  /** @type {Summary[]} */
  const tables = await request("GET", `/client/tables?ids=${seats.map(({ id }) => id).join(",")}`);
  for (const held of seats) if (tables.some(({ id }) => id === held.id)) await sendCopy(held);
}

/** @param {HeldSeat} held */
const sendCopy = ({ id, token, at }) =>
  request("PUT", `/client/seats/${id}`, { token, body: { at } }).catch(() => {});

/** @param {{id: string, seat: number, token: string}} taken */
export async function keepSeat({ id, seat, token }) {
  const held = { id, seat, token, at: Date.now() };
  storeSeat(held);
  await sendCopy(held);
}

/** @param {HeldSeat} held */
export async function forgetSeat(held) {
  await request("DELETE", `/client/seats/${held.id}/${held.seat}`);
  dropSeat(held);
}

/**
 * Find and keep my seats at a rematch. They are held under the tokens of the previous game.
 * @param {string} id
 */
export async function claimSeats(id, seats = heldSeats()) {
  const tokens = [...new Set(seats.map(({ token }) => token))].slice(0, MAX_TABLES);
  if (!tokens.length) return;
  for (const found of await request("POST", `/client/tables/${id}/claims`, { body: { tokens } }))
    await keepSeat(found);
}
