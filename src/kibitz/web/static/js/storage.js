// What this browser remembers: its seats, unsent text, what has been read, and preferences.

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
export function setPreferences(changes) {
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

/** @param {HeldSeat} held */
export function storeSeat(held) {
  storage[`seat ${held.id} ${held.seat}`] = JSON.stringify(held);
}

/** @param {HeldSeat} held */
export function dropSeat({ id, seat }) {
  delete storage[`seat ${id} ${seat}`];
  delete storage[`read ${id} ${seat}`];
  delete storage[`rematch ${id} ${seat}`];
  for (const key of Object.keys(storage))
    if (key.startsWith(`draft ${id} ${seat} `)) delete storage[key];
}

/** @typedef {{from: number, except: number[]}} ReadMark Remarks before `from` are read, with exceptions. */

/** @type {(held: HeldSeat) => ReadMark | null} */
export const storedReadMark = ({ id, seat }) => JSON.parse(storage[`read ${id} ${seat}`] ?? "null");

/** @type {(held: HeldSeat, mark: ReadMark) => void} */
export const storeReadMark = ({ id, seat }, mark) => {
  storage[`read ${id} ${seat}`] = JSON.stringify(mark);
};

/** @type {(held: HeldSeat) => boolean} Whether this seat's rematch has been put in My tables. */
export const rematchIsListed = ({ id, seat }) => `rematch ${id} ${seat}` in storage;

/** @type {(held: HeldSeat) => void} */
export const markRematchListed = ({ id, seat }) => {
  storage[`rematch ${id} ${seat}`] = "listed";
};

/** @type {(held: HeldSeat, form: string) => Record<string, string>} */
export const storedDraft = ({ id, seat }, form) =>
  JSON.parse(storage[`draft ${id} ${seat} ${form}`] ?? "{}");

/**
 * @param {HeldSeat} held
 * @param {string} form
 * @param {Record<string, string>} fields
 */
export function storeDraft({ id, seat }, form, fields) {
  const key = `draft ${id} ${seat} ${form}`;
  if (Object.values(fields).some(Boolean)) storage[key] = JSON.stringify(fields);
  else delete storage[key];
}
