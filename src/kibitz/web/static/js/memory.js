// What this browser remembers: its seats, its owner's name, and their preferences.

const PREFERENCES = {
  name: "",
  theme: "auto",
  sound: false,
  notify: false,
  hold: false,
  typing: false,
};

/** @typedef {{id: string, seat: number, token: string, at: number}} HeldSeat */

/** @type {Record<string, string> | Storage} */
let storage = {}; // where storage is forbidden, things last as long as the page
try {
  localStorage.setItem("kibitz", "1");
  storage = localStorage;
} catch {}

/** @returns {typeof PREFERENCES} */
export const preferences = () => ({ ...PREFERENCES, ...JSON.parse(storage.preferences ?? "{}") });

/** @param {Partial<typeof PREFERENCES>} changes */
export function prefer(changes) {
  storage.preferences = JSON.stringify({ ...preferences(), ...changes });
}

/**
 * The latest first. Each has a key of its own, so that two tabs can't overwrite each other's.
 * @returns {HeldSeat[]}
 */
export function heldSeats() {
  const keys = Object.keys(storage).filter((key) => key.startsWith("seat "));
  return keys.map((key) => JSON.parse(storage[key])).sort((a, b) => b.at - a.at);
}

/**
 * The seat held at a table. Of several, the one that the address names, or else the latest.
 * @param {string} id
 * @returns {HeldSeat | undefined}
 */
export function seatAt(id) {
  const here = heldSeats().filter((held) => held.id === id);
  const named = new URLSearchParams(location.search).get("as");
  return here.find((held) => String(held.seat) === named) ?? here[0];
}

/** @param {{id: string, seat: number, token: string}} seat */
export function keepSeat({ id, seat, token }) {
  storage[`seat ${id} ${seat}`] = JSON.stringify({ id, seat, token, at: Date.now() });
}

/** @param {HeldSeat} held */
export function forgetSeat({ id, seat }) {
  delete storage[`seat ${id} ${seat}`];
}
