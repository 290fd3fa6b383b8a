// Breaking a card's text into lines, at the largest size at which it fits its box.

export const LINE_HEIGHT = 1.15;
export const ICON_WIDTH = 1.1; // in ems, with the gaps beside it
export const FONTS = {
  sans: "system-ui, sans-serif",
  serif: 'ui-serif, "Iowan Old Style", Georgia, "Noto Serif", serif',
};
const SHRINK = 0.95; // Each size that is tried is so much of the last.
const RULER_SIZE = 100; // pixels
// A line may break at a space, after a hyphen, or beside a letter of a script that has no spaces.
const PIECES =
  /\n|[ \t]+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]\p{Po}*|[^\n \t\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+?(?:(?<=\p{L})-(?=\p{L})|(?=[\n \t\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|$))/gu;
const ruler = document.createElement("canvas").getContext("2d");

/** @typedef {{run: Run, text: string, width: number}} Piece Its width is in ems. */

/**
 * If even the smallest size is too large, long words are broken, and then it shrinks further.
 * @param {TextElement} element
 * @returns {{size: number, lines: Piece[][]}}
 */
export function fitText({ runs = [], font, box, size, min_size }) {
  const [, , width, height] = box;
  const whole = wordsOf(runs, font);
  for (; ; size *= SHRINK) {
    const [room, mayBreak] = [width / size, size < min_size];
    const words = whole.flatMap((word) =>
      mayBreak && widthOf(word) > room ? lettersOf(word, font) : [word],
    );
    const lines = wrapped(words, room);
    const fits = lines.length * size * LINE_HEIGHT <= height;
    if (fits && lines.every((line) => widthOf(line) <= room)) return { size, lines };
  }
}

/** @param {Piece[]} pieces */
export const widthOf = (pieces) => pieces.reduce((sum, piece) => sum + piece.width, 0);

/** @type {(run: Run, text: string, font: keyof typeof FONTS) => Piece} */
function measured(run, text, font) {
  if (run.icon || !ruler) return { run, text, width: run.icon ? ICON_WIDTH : text.length };
  ruler.font = `${run.italic ? "italic" : ""} ${run.bold ? 700 : 400} ${RULER_SIZE}px ${FONTS[font]}`;
  return { run, text, width: ruler.measureText(text).width / RULER_SIZE };
}

/**
 * A word may be in several styles, as `**2**{coin},` is. Each space and newline is a word too.
 * @param {Run[]} runs
 * @param {keyof typeof FONTS} font
 */
function wordsOf(runs, font) {
  /** @type {Piece[][]} */
  const words = [];
  for (const run of runs) {
    const texts = run.icon ? [run.text] : (run.text.match(PIECES) ?? []);
    texts.forEach((text, at) => {
      const [piece, last] = [measured(run, text.replace(/^[ \t]+$/, " "), font), words.at(-1)];
      if (!at && last && !isGap(last) && !isGap([piece])) last.push(piece);
      else words.push([piece]);
    });
  }
  return words;
}

/** @param {Piece[]} word */
const isGap = ([{ text }]) => text === " " || text === "\n";

/** @type {(word: Piece[], font: keyof typeof FONTS) => Piece[][]} */
const lettersOf = (word, font) =>
  word.flatMap(({ run, text }) =>
    (run.icon ? [text] : (text.match(/\P{M}\p{M}*/gu) ?? [])).map((one) => [
      measured(run, one, font),
    ]),
  );

/**
 * @param {Piece[][]} words
 * @param {number} room in ems
 */
function wrapped(words, room) {
  /** @type {Piece[][]} */
  const lines = [[]];
  /** @type {Piece[]} */
  let space = [];
  for (const word of words) {
    const line = lines[lines.length - 1];
    if (word[0].text === "\n") lines.push([]);
    else if (!isGap(word)) {
      if (!line.length) line.push(...word);
      else if (widthOf(line) + widthOf(space) + widthOf(word) > room) lines.push([...word]);
      else line.push(...space, ...word);
    }
    space = word[0].text === " " ? word : [];
  }
  return lines;
}
