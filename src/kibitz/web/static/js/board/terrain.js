// How terrain and regions look. Each has a colour and a motif, so colour is never the only sign.

/** @typedef {{colour: string, motif: string}} Look */

// A motif is a line drawing of about 30 units across, round the origin.
const MOTIFS = {
  trees: "M-6 13V7M-14 7l8-19 8 19zM8 12V8M4 8h10L8-6 4 2",
  waves: "M-14-5q3.5-5 7 0t7 0 7 0 7 0M-14 6q3.5-5 7 0t7 0 7 0 7 0",
  peaks: "M-15 10-4-11 7 10zM3 2l5-8 8 16H7",
  hills: "M-15 8q9-22 19 0M0 0q8-10 15 8",
  grass: "M0 8V-7M-4 8q0-7-6-11M4 8q0-7 6-11",
  grain: "M0 13V-12M-7-9l7 6 7-6M-7-2l7 6 7-6M-7 5l7 6 7-6",
  dunes: "M-14 6q8-11 16-2t12 0M-6 11h.1M3 12h.1M6-8h.1M-4-9h.1",
  reeds: "M-13 9h10M3 9h10M-6 4V-5M0 5V-11M6 4V-5",
  flake: "M0-12v24M-10-6 10 6M10-6-10 6",
  flame: "M0 12C-14 10-8-3-1-13 0-5 9-3 9 4q0 7-9 8z",
  house: "M-10 11V-2L0-12 10-2v13zM0 11V4",
  bricks: "M-13-9h26V9h-26zM-13 0h26M0-9v9M-6 0v9M6 0v9",
  flag: "M-7 13v-25L11-6-7 1",
  star: "M0-12 3-4l9 .5-7 6 2.5 8.5L0 6l-7.5 5L-5 2.5l-7-6L-3-4z",
  arch: "M-12 10V2a12 12 0 0 1 24 0v8zM-4 10V4a4 4 0 0 1 8 0v6",
  road: "M-9 12-5-12M9 12 5-12M0 10V5M0-2v-5",
  gem: "M-12-3l6-7H6l6 7L0 11zM-12-3h24",
};
const PLAIN_MOTIFS = [
  "M-8 0a8 8 0 1 0 16 0A8 8 0 1 0-8 0",
  "M-9 7 0-9l9 16z",
  "M-7-7H7V7H-7z",
  "M-9 0H9M0-9V9",
  "M0-10l9 10-9 10-9-10z",
  "M-9-4H9M-9 4H9",
  "M-7-7 7 7M7-7-7 7",
  "M-9 5 0-5 9 5",
  "M-4-9V9M4-9V9",
  "M-9 4a9 9 0 0 1 18 0z",
  "M-10 4l5-8 5 8 5-8 5 8",
  "M-8-8H8L-8 8H8z",
];
const PLAIN_COLOURS = [
  "#e9b9a4",
  "#a9cbe3",
  "#bfd8a0",
  "#ecd78f",
  "#cdb7e0",
  "#9fd6cb",
  "#e9b4cd",
  "#c9c3b4",
  "#f0c08a",
  "#b3bce8",
  "#d9df9a",
  "#c9a98f",
];

/** @type {[string, string, keyof typeof MOTIFS][]} */
const COMMON = [
  ["forest wood woods woodland jungle tree grove orchard", "#7fb078", "trees"],
  ["water sea ocean lake river pond bay lagoon stream moat", "#86bbe0", "waves"],
  ["mountain peak rock cliff crag stone quarry volcano", "#b0aaa6", "peaks"],
  ["hill highland clay mesa", "#cfa878", "hills"],
  ["grass grassland plain meadow pasture prairie steppe garden park land", "#c3dc94", "grass"],
  ["field farm wheat grain farmland", "#ecd06f", "grain"],
  ["desert sand dune beach shore coast wasteland", "#f0dca4", "dunes"],
  ["swamp marsh bog fen mud", "#9cae8c", "reeds"],
  ["snow ice glacier tundra", "#e4f0f5", "flake"],
  ["lava fire trap danger", "#ec9470", "flame"],
  ["city town village home house camp base castle market inn port harbour", "#e0b9a6", "house"],
  ["wall ruin temple tower fort blocked", "#a39a92", "bricks"],
  ["start goal finish exit end", "#d3bfe8", "flag"],
  ["bonus safe star throne shrine", "#f4d77a", "star"],
  ["cave pit tunnel dungeon", "#9a8f9f", "arch"],
  ["road path street bridge trail", "#d6c7ae", "road"],
  ["mine gold treasure ore gem", "#e6c15e", "gem"],
];

/** @type {Record<string, string>} Names of colours, for pieces and places that are called by one. */
const COLOURS = {
  black: "#26292e",
  dark: "#26292e",
  white: "#fbf8f0",
  light: "#fbf8f0",
  red: "#c5302c",
  blue: "#2660b8",
  green: "#247a3c",
  yellow: "#f2c832",
  gold: "#e0ac2c",
  orange: "#ee8a2a",
  purple: "#7a44ad",
  pink: "#ee93b8",
  brown: "#7d5233",
  grey: "#9aa0a3",
  gray: "#9aa0a3",
  silver: "#c4c9cd",
};

/** @param {string} name */
const wordsOf = (name) => name.toLowerCase().split(/\P{L}+/u);

/**
 * The colour that a name speaks of, if any.
 * @param {string} name
 */
export function colourIn(name) {
  const word = wordsOf(name).find((one) => Object.hasOwn(COLOURS, one));
  return word && COLOURS[word];
}

/**
 * The look of a common kind of terrain, if the name is that of one.
 * @param {string} name
 * @returns {Look | undefined}
 */
export function commonLook(name) {
  for (const word of wordsOf(name).toReversed()) {
    const forms = [word, word.replace(/s$/, "")];
    const found = COMMON.find(([names]) => names.split(" ").some((one) => forms.includes(one)));
    if (found) return { colour: found[1], motif: MOTIFS[found[2]] };
  }
  return undefined;
}

/**
 * A look for each name. No two share a colour or a motif until those run out.
 * @param {string[]} names
 * @param {Record<string, string>} colours the designer's
 */
export function looksOf(names, colours) {
  /** @type {Map<string, Look>} */
  const looks = new Map();
  let plain = 0;
  for (const name of names) {
    const common = commonLook(name);
    const isTaken = [...looks.values()].some(({ motif }) => motif === common?.motif);
    const at = common && !isTaken ? -1 : plain++;
    const named = colourIn(name);
    const usual = common && !isTaken ? common.colour : PLAIN_COLOURS[at % PLAIN_COLOURS.length];
    const own = named ? `color-mix(in srgb, ${named} 45%, #f3ead6)` : usual;
    const turn = Math.floor(at / PLAIN_MOTIFS.length);
    looks.set(name, {
      colour: Object.hasOwn(colours, name) ? colours[name] : own,
      motif: at < 0 && common ? common.motif : PLAIN_MOTIFS[(at + turn) % PLAIN_MOTIFS.length],
    });
  }
  return looks;
}

/**
 * Whether white shows better than black on a colour that is written as #rrggbb.
 * @param {string} colour
 */
export function isDark(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return colour.startsWith("#") && 0.3 * red + 0.59 * green + 0.11 * blue < 125;
}
