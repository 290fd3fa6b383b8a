// The tables at which this browser holds a seat, kept up to date on every page.

import { heldSeats } from "../storage.js";
import { request } from "../api.js";
import { MAX_TABLES } from "./held-seats.js";
import { alertPlayer } from "./notices.js";

const EVERY = 10_000; // ms

/** @typedef {Summary & {held: import("../storage.js").HeldSeat, myMove: boolean}} MyTable */

/** @type {MyTable[]} */
export let myTables = [];

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onMyTables = (listener) => listeners.push(listener);

export async function refreshMyTables(quietly = true) {
  const seats = heldSeats().slice(0, MAX_TABLES);
  const ids = seats.map((held) => held.id).join(",");
  /** @type {Summary[] | null} */
  const found = ids ? await request("GET", `/client/tables?ids=${ids}`).catch(() => null) : [];
  if (!found) return;
  const known = new Set(myTables.filter((table) => table.myMove).map((table) => table.id));
  myTables = found.flatMap((table) =>
    seats
      .filter((held) => held.id === table.id)
      .map((held) => ({ ...table, held, myMove: table.to_act.includes(held.seat) })),
  );
  for (const table of quietly ? [] : waitingElsewhere()) {
    if (!known.has(table.id)) alertPlayer(table.id, table.title);
  }
  for (const listener of listeners) listener();
}

export const waitingElsewhere = () =>
  myTables.filter((table) => table.myMove && location.pathname !== `/t/${table.id}`);

export function watchMyTables() {
  refreshMyTables();
  setInterval(() => refreshMyTables(false), EVERY);
  addEventListener("visibilitychange", () => document.hidden || refreshMyTables());
}
