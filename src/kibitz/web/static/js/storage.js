// What this browser remembers: its seats, unsent text, what has been read, and preferences.

const DEFAULT_PREFERENCES = {
  name: "",
  theme: "auto",
  sound: false,
  notify: false,
  hold: false,
  typing: false,
};

/** @typedef {{id: string, seat: number, token: string, at: number}} HeldSeat */

/** @type {Record<string, string> | Storage} */
let storage = {}; // If storage is forbidden, things last only as long as the page.
try {
  localStorage.setItem("kibitz", "1");
  storage = localStorage;
} catch {}

/** @returns {typeof DEFAULT_PREFERENCES} */
export const preferences = () => ({
  ...DEFAULT_PREFERENCES,
  ...JSON.parse(storage.preferences ?? "{}"),
});

/** @param {Partial<typeof DEFAULT_PREFERENCES>} changes */
export function setPreferences(changes) {
  storage.preferences = JSON.stringify({ ...preferences(), ...changes });
}

/**
 * The newest seat comes first. Each is stored apart, so two tabs can't overwrite each other's.
 * @returns {HeldSeat[]}
 */
export function heldSeats() {
  const keys = Object.keys(storage).filter((key) => key.startsWith("seat "));
  return keys.map((key) => JSON.parse(storage[key])).sort((a, b) => b.at - a.at);
}

/**
 * Find my seat at a table. If I hold several, use the one that the address names, or the newest.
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

/**
 * The remarks before `from` have been read, but for those in `except`.
 * @typedef {{from: number, except: number[]}} ReadMark
 */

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
