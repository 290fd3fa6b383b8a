// Drawing a card's design, which the server describes in millimetres, as it does for printing.

import { h } from "../dom.js";
import { drawPicture, picturesLoaded } from "./card-pictures.js";
import { fitText, FONTS, ICON_WIDTH, LINE_HEIGHT, widthOf } from "./text-fitting.js";

const BASELINE = 0.92; // A line's baseline is so many ems below its top,
const ICON_RISE = 0.86; // and an icon's top is so many above the baseline.
const SHARES = { left: 0, top: 0, center: 0.5, middle: 0.5, right: 1, bottom: 1 };
const POKER = 1.4; // its height over its width

/** @type {WeakMap<Design, {tag: Tag, pictures: number}>} */
const drawn = new WeakMap();

/**
 * This is only a picture. Whatever holds it must give it a name for screen readers.
 * @param {Design} design
 * @param {string} kind a class for the style sheets
 */
export function drawDesign(design, kind) {
  let known = drawn.get(design);
  if (known?.pictures !== picturesLoaded()) {
    const viewBox = `0 0 ${design.size.join(" ")}`;
    const tag = h("svg.design", { viewBox }, design.elements?.map(drawElement));
    drawn.set(design, (known = { tag, pictures: picturesLoaded() }));
  }
  const aspect = design.size[1] / design.size[0];
  // `--wide` gives a card of any shape the same area as a poker card.
  const style = { "--aspect": aspect, "--wide": Math.sqrt(POKER / aspect) };
  return h(
    `span.card.${kind}`,
    { "aria-hidden": true, style: { ...style, background: design.background } },
    known.tag,
  );
}

/**
 * A card's text in a line of the page, which wraps as any other does.
 * @param {Run[]} runs
 */
export const drawRuns = (runs) =>
  runs.map(({ text, bold, icon }) => {
    if (icon) return h("svg.glyph", { viewBox: "0 0 1 1" }, drawIcon(icon, 0, 0, 1));
    return bold ? h("strong", {}, text) : text;
  });

/** @param {DesignElement} element */
function drawElement(element) {
  const [x, y, width, height] = element.box;
  if (element.kind === "image")
    return drawPicture(element.picture, { x, y, width, height }, element.fit === "cover");
  const turn = element.rotation && `rotate(${element.rotation} ${x + width / 2} ${y + height / 2})`;
  if (element.kind === "text") return drawText(element, turn || null);
  const { fill = "none", stroke, stroke_width } = element;
  const paint = { fill, stroke, "stroke-width": stroke_width };
  if (element.kind === "rectangle")
    return h("rect", { x, y, width, height, rx: element.radius, ...paint });
  const scale = `scale(${width / element.view[0]} ${height / element.view[1]})`;
  const transform = `${turn || ""} translate(${x} ${y}) ${scale}`;
  return h("path", { d: element.path, transform, ...paint });
}

/**
 * @param {TextElement} element
 * @param {string | null} transform
 */
function drawText(element, transform) {
  const { box, align, valign, colour, font } = element;
  const { size, lines } = fitText(element);
  const top = box[1] + (box[3] - lines.length * size * LINE_HEIGHT) * SHARES[valign];
  const pieces = lines.flatMap((line, row) => {
    const y = top + (row * LINE_HEIGHT + BASELINE) * size;
    let next = box[0] + (box[2] - widthOf(line) * size) * SHARES[align];
    return [...new Set(line.map(({ run }) => run))].map((run) => {
      const own = line.filter((piece) => piece.run === run);
      const x = next;
      next += widthOf(own) * size;
      if (run.icon)
        return drawIcon(run.icon, x + ((ICON_WIDTH - 1) / 2) * size, y - ICON_RISE * size, size);
      const style = { "font-weight": run.bold ? 700 : 400, "font-style": run.italic && "italic" };
      return h("text", { x, y, ...style }, own.map(({ text }) => text).join(""));
    });
  });
  const style = { fill: colour, color: colour, "font-size": size, "font-family": FONTS[font] };
  return h("g.words", { transform, ...style }, pieces);
}

/** @type {(icon: CardIcon, x: number, y: number, side: number) => Tag} */
function drawIcon({ picture, path, view, stroke_width }, x, y, side) {
  if (picture) return drawPicture(picture, { x, y, width: side, height: side }, false);
  const transform = `translate(${x} ${y}) scale(${side / view[1]})`;
  return h("path.line-icon", { d: path, transform, "stroke-width": stroke_width });
}
