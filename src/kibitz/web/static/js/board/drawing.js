// All of a board that does not change while a move is being chosen. It is drawn once for a view.

import { h } from "../dom.js";
import { capitalise, richText, spokenText } from "../words.js";
import { asStrip, isCompact } from "./compact.js";
import { cellFacts, shortAttributes } from "./facts.js";
import { coordinatesOf, geometryOf, outline, rounded, siteNamed } from "./geometry.js";
import { lettersFor, pieceIcon } from "./pieces.js";
import { isDark, looksOf } from "./terrain.js";
import { drawTokens, hasTile, isTile } from "./tokens.js";

/**
 * @typedef {object} Drawing
 * @property {BoardView} part
 * @property {Game} game
 * @property {import("./geometry.js").Geometry} geometry
 * @property {import("./pieces.js").Letters} letters
 * @property {Map<string, import("./terrain.js").Look>} looks
 */
/** @typedef {Drawing & {ground: Tag, pieces: Tag, key: Tag[], spoken: (name: string) => string}} Drawn */

/** @type {WeakMap<BoardView, Drawn>[]} At full size, and compact. */
const drawn = [new WeakMap(), new WeakMap()];
/** All that this page has shown, so that nothing changes its look when another leaves the board. */
const met = { kinds: new Set(), grounds: new Set() };
/** @type {Map<number, Set<string>>} The kinds of the players' pieces, by each board's number. */
const ownedKinds = new Map();

/**
 * @param {Viewpoint} viewpoint
 * @param {BoardView} part
 */
export function drawingOf(viewpoint, part) {
  const cache = drawn[Number(isCompact(part))];
  const known = cache.get(part) ?? draw(viewpoint, part);
  cache.set(part, known);
  return known;
}

/**
 * @param {Viewpoint} viewpoint
 * @param {BoardView} part
 * @returns {Drawn}
 */
function draw(viewpoint, part) {
  const { game } = viewpoint;
  const geometry = geometryOf(game, isCompact(part) ? asStrip(part.board) : part.board);
  const pieces = Object.values(part.tokens).flatMap((all) => all.filter((one) => !isTile(one)));
  // Black and white stones need no letters. Other colours do, for those who can't tell them apart.
  const isStone = (/** @type {Token} */ { owner, kind = "" }) =>
    owner === undefined && /^(black|white)$/i.test(kind);
  const sorts = [...(part.samples ?? []), ...pieces];
  for (const one of sorts) if (one.kind && !isStone(one)) met.kinds.add(one.kind);
  const owned = ownedKinds.get(part.board.number) ?? new Set();
  ownedKinds.set(part.board.number, owned);
  // A road is told from a piece by where it lies.
  const standing = part.board.cells.flatMap((name) =>
    Object.hasOwn(part.tokens, name) ? part.tokens[name] : [],
  );
  for (const one of [...(part.samples ?? []), ...standing])
    if (one.owner !== undefined && !isTile(one)) owned.add(one.kind ?? "");
  for (const name of Object.values(part.terrain)) met.grounds.add(name);
  // If the players' pieces are all of one kind, it goes without saying.
  const isObvious = (/** @type {string} */ kind) =>
    owned.size === 1 &&
    owned.has(kind) &&
    /\p{L}{3}/u.test(kind) &&
    !pieces.some((one) => one.kind === kind && one.owner === undefined);
  const letters = lettersFor([...met.kinds].filter((kind) => !isObvious(kind)));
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
      last.map((site) =>
        h("path.last", {
          d: outline(geometry, site, site.ends ? 0 : inset),
          class: { clear: hasTile(part, site) || Boolean(site.ends) },
        }),
      ),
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
  const { box, cells, isTiled, shape, picture } = geometry;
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
    const motifs = own.map((site) =>
      drawMotif(geometry, site, motif, Object.hasOwn(part.tokens, site.name)),
    );
    const props = { key: ground, style: { "--paint": colour }, class: { deep: isDark(colour) } };
    // A halo shows a place's region even when a piece covers the place.
    const halo = geometry.hasNames && own.map((site) => outline(geometry, site, -11)).join("");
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
      : h(isTiled ? "rect.frame" : "rect.parchment", { ...rectangle(box), rx: 16 }),
    picture &&
      h("image", {
        ...rectangle(picture),
        href: picture.url,
        preserveAspectRatio: "none",
      }),
    lines.length > 0 && h("path.lines", { d: lines.join(""), class: { pictured: picture } }),
    shape === "route" && geometry.links.map(drawHeading),
    h("path.plain", { d: edges(plain) }),
    shape === "square" && h("path.plain.shaded", { d: edges(plain.filter(isShaded)) }),
    grounds,
  ];
}

/**
 * A motif moves to the edge of its cell when something lies there.
 * @param {Drawing["geometry"]} geometry
 * @param {import("./geometry.js").Site} site
 * @param {string} d
 * @param {boolean} isCovered
 */
function drawMotif({ shape, isTiled, radius, hasAxes, hasNames }, { x, y }, d, isCovered) {
  /** @type {(right: number, down: number, size: number, behind?: Content) => Tag} */
  const at = (right, down, size, behind) =>
    h(
      "g",
      {
        transform: `translate(${rounded(x + right)} ${rounded(y + down)}) scale(${size.toFixed(2)})`,
      },
      behind,
      h("path.motif", { d }),
    );
  if (!isCovered)
    return hasAxes || hasNames
      ? at(0, 0, isTiled ? 1.25 : radius / 26)
      : at(0, -radius * 0.24, radius / 40);
  if (isTiled) return shape === "square" ? at(-37, -37, 0.55) : at(0, -46, 0.55);
  return at(-radius * 0.95, -radius * 0.95, 0.6, h("circle.land", { r: 19 }));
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
    .map(([kind]) => {
      // The picture is of a piece that can be found on the board, and of mine if I have one.
      const owners = pieces.filter((one) => one.kind === kind).map(({ owner }) => owner);
      const owner = owners.find((seat) => seat === viewpoint.seat) ?? owners.toSorted()[0];
      return entry(pieceIcon(game, { kind, owner }, letters), kind);
    });
  const labels = shortAttributes(part.board).map(capitalise).join(" · ");
  return [...grounds, ...kinds, ...(labels ? [h("li", {}, `Small print: ${labels}`)] : [])];
}
