// The tables at which this browser holds a seat, kept up to date on every page.

import { ApiError, request } from "../api.js";
import { heldSeats, markRematchListed, rematchIsListed } from "../storage.js";
import { claimSeats, MAX_TABLES } from "./held-seats.js";
import { alertPlayer } from "./notices.js";

const POLL_MS = 10_000;

/** @typedef {import("../storage.js").HeldSeat} HeldSeat */

/** @typedef {Summary & {held: HeldSeat, waitsFor: string}} MyTable `waitsFor` may be empty. */

/** @type {MyTable[]} */
export let myTables = [];

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onMyTables = (listener) => listeners.push(listener);

/** @param {boolean} alert whether to alert the player to any table that has begun to wait */
export async function refreshMyTables(alert = false) {
  try {
    let tables = await fetchMyTables();
    if (await listRematches(tables)) tables = await fetchMyTables();
    const known = new Set(myTables.map(({ id, waitsFor }) => id + waitsFor));
    myTables = tables;
    for (const { id, title, waitsFor } of alert ? waitingElsewhere() : [])
      if (!known.has(id + waitsFor)) alertPlayer(id, title, waitsFor);
  } catch (error) {
    if (error instanceof ApiError) return; // the next refresh tries again
    throw error;
  }
  for (const listener of listeners) listener();
}

/** @returns {Promise<MyTable[]>} */
async function fetchMyTables() {
  const seats = heldSeats().slice(0, MAX_TABLES);
  const ids = seats.map((held) => held.id).join(",");
  /** @type {Summary[]} */
  const tables = ids ? await request("GET", `/client/tables?ids=${ids}`) : [];
  return tables.flatMap((table) =>
    seats
      .filter((held) => held.id === table.id)
      .map((held) => ({ ...table, held, waitsFor: waitsFor(table, held.seat) })),
  );
}

/**
 * What the table is waiting for from this seat, in the words that the player is shown.
 * @param {Summary} table
 * @param {number} seat
 */
function waitsFor({ status, to_act, invited, undo_waiting }, seat) {
  if (status === "waiting" && invited?.includes(seat)) return "Rematch offered";
  if (undo_waiting?.includes(seat)) return "Undo requested";
  return to_act.includes(seat) ? "Your move" : "";
}

/**
 * Add each new rematch to my tables. This is done only once, so that it can then be forgotten.
 * @param {MyTable[]} tables
 */
async function listRematches(tables) {
  const offered = tables.filter(({ rematch, held }) => rematch && !rematchIsListed(held));
  for (const { rematch, held } of offered) {
    await claimSeats(rematch ?? "", [held]).catch((error) => {
      if (error.code !== "no-such-table") throw error;
    });
    markRematchListed(held);
  }
  return offered.length > 0;
}

export const waitingElsewhere = () =>
  myTables.filter((table) => table.waitsFor && location.pathname !== `/t/${table.id}`);

export function watchMyTables() {
  refreshMyTables();
  setInterval(() => refreshMyTables(true), POLL_MS);
  addEventListener("visibilitychange", () => document.hidden || refreshMyTables());
}
