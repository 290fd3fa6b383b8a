// All of a board that does not change while a move is being chosen. It is drawn once for a view.

import { h } from "../dom.js";
import { capitalise, richText, spokenText } from "../words.js";
import { cellFacts } from "./facts.js";
import { coordinatesOf, geometryOf, outline, rounded, siteNamed } from "./geometry.js";
import { lettersFor, pieceIcon } from "./pieces.js";
import { isDark, looksOf } from "./terrain.js";
import { drawTokens, isTile } from "./tokens.js";

/**
 * @typedef {object} Drawing
 * @property {BoardView} part
 * @property {Game} game
 * @property {import("./geometry.js").Geometry} geometry
 * @property {import("./pieces.js").Letters} letters
 * @property {Map<string, import("./terrain.js").Look>} looks
 */
/** @typedef {Drawing & {ground: Tag, pieces: Tag, key: Tag[], spoken: (name: string) => string}} Drawn */

/** @type {WeakMap<BoardView, Drawn>} */
const drawn = new WeakMap();
/** All that this page has shown, so that nothing changes its look when another leaves the board. */
const met = { kinds: new Set(), grounds: new Set() };

/**
 * @param {Viewpoint} viewpoint
 * @param {BoardView} part
 */
export function drawingOf(viewpoint, part) {
  const known = drawn.get(part) ?? draw(viewpoint, part);
  drawn.set(part, known);
  return known;
}

/**
 * @param {Viewpoint} viewpoint
 * @param {BoardView} part
 * @returns {Drawn}
 */
function draw(viewpoint, part) {
  const [{ game }, geometry] = [viewpoint, geometryOf(part.board)];
  const pieces = Object.values(part.tokens).flatMap((all) => all.filter((one) => !isTile(one)));
  // Black and white stones need no letters. Other colours do, for those who can't tell them apart.
  const isStone = (/** @type {Token} */ { owner, kind = "" }) =>
    owner === undefined && /^(black|white)$/i.test(kind);
  for (const one of pieces) if (one.kind && !isStone(one)) met.kinds.add(one.kind);
  for (const name of Object.values(part.terrain)) met.grounds.add(name);
  const letters = lettersFor([...met.kinds]);
  const drawing = {
    part,
    game,
    geometry,
    letters,
    looks: looksOf([...met.grounds], part.board.colours),
  };
  const layers = Object.entries(part.tokens).flatMap(([name, tokens]) => {
    const site = siteNamed(geometry, name);
    return site ? drawTokens(drawing, site, tokens) : [];
  });
  const last = part.last.flatMap((name) => siteNamed(geometry, name) ?? []);
  const inset = geometry.isTiled ? 4 : -6;
  /** @type {Map<string, string>} */
  const facts = new Map();
  return {
    ...drawing,
    ground: h(
      "g.ground",
      {},
      drawGround(drawing),
      h(
        "g.tiles",
        {},
        layers.map(({ under }) => under),
      ),
      last.map((site) => h("path.last", { d: outline(geometry, site, site.ends ? 0 : inset) })),
    ),
    pieces: h(
      "g.pieces",
      {},
      layers.map(({ over }) => over),
    ),
    key: drawKey(viewpoint, drawing, pieces),
    spoken: (name) => {
      if (!facts.has(name))
        facts.set(name, spokenText(viewpoint, cellFacts(viewpoint, part, name)));
      return facts.get(name) ?? "";
    },
  };
}

/** @param {Drawing} drawing */
function drawGround({ part, geometry, looks }) {
  const { box, cells, isTiled, shape, picture, radius } = geometry;
  const sites = [...cells.values()];
  const groundOf = (/** @type {string} */ name) =>
    Object.hasOwn(part.terrain, name) ? part.terrain[name] : "";
  const edges = (/** @type {typeof sites} */ some) =>
    some.map((site) => outline(geometry, site)).join("");
  const plain = sites.filter(({ name }) => !groundOf(name));
  const isShaded = (/** @type {(typeof sites)[0]} */ site) => {
    const [column, row] = coordinatesOf(site);
    return (column.charCodeAt(column.length - 1) + Number(row)) % 2 === 0;
  };
  const grounds = [...looks].map(([ground, { colour, motif }]) => {
    const own = sites.filter(({ name }) => groundOf(name) === ground);
    const motifs = own.map(({ name, x, y }) => {
      // It moves to the edge when something lies on it.
      const isCovered = Object.hasOwn(part.tokens, name);
      const [dx, dy] = shape === "square" ? [-37, -37] : shape === "hex" ? [0, -46] : [0, 0];
      const size = isCovered ? 0.55 : isTiled ? 1.25 : radius / 30;
      const lift = isTiled || shape === "route" ? (geometry.hasAxes ? 0 : -radius * 0.14) : 0;
      const at = isCovered ? [x + dx, y + dy] : [x, rounded(y + lift)];
      return h("path.motif", { d: motif, transform: `translate(${at}) scale(${size.toFixed(2)})` });
    });
    const props = { key: ground, style: { "--paint": colour }, class: { deep: isDark(colour) } };
    // A halo shows a place's region even when a piece covers the place.
    const halo = shape === "map" && own.map((site) => outline(geometry, site, -11)).join("");
    return (
      own.length > 0 &&
      h(
        "g.terrain",
        props,
        halo && h("path.halo", { d: halo }),
        h("path.land", { d: edges(own) }),
        motifs,
      )
    );
  });
  const lines = geometry.links.map(([from, to]) => `M${from.x} ${from.y} ${to.x} ${to.y}`);
  const rectangle = (/** @type {typeof box} */ { left: x, top: y, width, height }) => ({
    x,
    y,
    width,
    height,
  });
  const isLoose = isTiled && (shape === "hex" || part.board.grows);
  return [
    isLoose
      ? h("path.rim", { d: edges(sites) })
      : h(isTiled ? "rect.frame" : "rect.sheet", { ...rectangle(box), rx: 16 }),
    picture &&
      h("image", {
        ...rectangle(picture),
        href: part.board.picture?.url,
        preserveAspectRatio: "none",
      }),
    lines.length > 0 && h("path.links", { d: lines.join(""), class: { pictured: picture } }),
    shape === "route" && geometry.links.map(drawHeading),
    h("path.plain", { d: edges(plain) }),
    shape === "square" && h("path.plain.shaded", { d: edges(plain.filter(isShaded)) }),
    grounds,
  ];
}

/**
 * An arrowhead that shows which way a route runs.
 * @param {import("./geometry.js").Site[]} link
 */
function drawHeading([from, to]) {
  const angle = Math.round((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI);
  const transform = `translate(${(from.x + to.x) / 2} ${(from.y + to.y) / 2}) rotate(${angle})`;
  return h("path.heading", { d: "M-3-6 4 0-3 6z", transform });
}

/**
 * What the colours, motifs and letters on the board stand for.
 * @param {Viewpoint} viewpoint
 * @param {Drawing} drawing
 * @param {Token[]} pieces
 */
function drawKey(viewpoint, { part, game, looks, letters }, pieces) {
  const used = new Set(Object.values(part.terrain));
  /** @type {(picture: Tag, name: string) => Tag} */
  const entry = (picture, name) => h("li", {}, picture, richText(viewpoint, capitalise(name)));
  const grounds = [...looks]
    .filter(([name]) => used.has(name))
    .map(([name, { colour, motif }]) => {
      const style = { "--paint": colour };
      const swatch = h(
        "svg.piece-icon.terrain",
        { viewBox: "-20 -20 40 40", "aria-hidden": true, style, class: { deep: isDark(colour) } },
        h("rect.land", { x: -19, y: -19, width: 38, height: 38, rx: 7 }),
        h("path.motif", { d: motif }),
      );
      return entry(swatch, name);
    });
  const kinds = [...letters]
    .filter(([kind, short]) => kind !== short && pieces.some((one) => one.kind === kind))
    .map(([kind]) => entry(pieceIcon(game, { kind }, letters), kind));
  return [...grounds, ...kinds];
}
