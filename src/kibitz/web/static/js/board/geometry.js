// Where a board's cells and links lie. Lengths are in units, of which 100 part two neighbours.

/** @typedef {[number, number]} Point */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */
/**
 * A cell, or a link if it has `ends`.
 * @typedef {{name: string, x: number, y: number, ends?: Site[]}} Site
 */
/**
 * @typedef {object} Geometry
 * @property {Board["shape"]} shape
 * @property {boolean} isTiled whether cells touch their neighbours, as squares and hexes do
 * @property {Map<string, Site>} cells
 * @property {Site[][]} links those that are drawn as lines
 * @property {number} radius of the largest circle that a cell holds
 * @property {Box} box all that is drawn
 * @property {Box & {url: string} | null} picture
 * @property {boolean} hasAxes whether columns and rows are named along the edges
 * @property {boolean} hasNames whether each cell has its name beside it
 */

export const PITCH = 100;
const HEX_CORNER = PITCH / Math.sqrt(3);
const [PLACE, SMALLEST_PLACE, SPACE] = [27, 14, 43]; // radii
const SHORT_NAME = 3; // A name of so many letters fits on its space.

/** @type {Map<string, Geometry>} */
const known = new Map();
const MOST_KNOWN = 40;

/**
 * Boards that are alike give the very same object, so what is drawn from it can be kept.
 * @param {Game} game
 * @param {Board} board
 */
export function geometryOf({ pictures = {} }, board) {
  const key = JSON.stringify(board);
  if (known.size > MOST_KNOWN) known.clear();
  const geometry =
    known.get(key) ??
    measure(board, Object.hasOwn(pictures, board.picture) ? pictures[board.picture] : null);
  known.set(key, geometry);
  return geometry;
}

/**
 * @param {Board} board
 * @param {Picture | null} picture
 * @returns {Geometry}
 */
function measure({ shape, cells: names, positions, links, grows }, picture) {
  const isTiled = shape === "square" || shape === "hex";
  const gaps = isTiled ? [1] : gapsBetween(positions);
  const scale = PITCH / gaps[Math.floor(gaps.length / 3)];
  const sites = names.map((name, at) => {
    const [x, y] = positions[at].map((length) => rounded(length * scale));
    return { name, x, y };
  });
  const hasNames = shape === "map" || (!isTiled && names.some((name) => name.length > SHORT_NAME));
  const widest = hasNames ? PLACE : SPACE;
  const radius = isTiled
    ? PITCH / 2
    : Math.max(Math.min(gaps[0] * scale * 0.46, widest), SMALLEST_PLACE);
  const hasAxes = !grows && (shape === "square" || (shape === "hex" && hasFullBase(sites)));
  const axis = hasAxes ? 26 : 0;
  const [across, down] = hasNames ? [66, 76] : shape === "hex" ? [62, 70] : [60, 60];
  const around = boxAround(sites, across, down);
  const paper = picture && {
    url: picture.url,
    left: 0,
    top: 0,
    width: picture.width * scale,
    height: picture.height * scale,
  };
  const box = paper
    ? union(paper, boxAround(sites, radius * 1.3, radius * 1.3))
    : {
        ...around,
        left: around.left - axis,
        width: around.width + axis,
        height: around.height + axis,
      };
  return {
    shape,
    isTiled,
    cells: new Map(sites.map((site) => [site.name, site])),
    links: links.map((ends) => ends.map((at) => sites[at])),
    radius,
    box,
    picture: paper,
    hasAxes,
    hasNames,
  };
}

/** @param {number} length */
export const rounded = (length) => Math.round(length * 10) / 10;

/**
 * How far each place is from the nearest other, from the least to the most.
 * @param {Point[]} points
 */
function gapsBetween(points) {
  const nearest = points.map(([x, y]) =>
    points.reduce((least, [u, v]) => Math.min(least, Math.hypot(x - u, y - v) || least), Infinity),
  );
  return Number.isFinite(nearest[0]) ? nearest.sort((a, b) => a - b) : [1];
}

/**
 * A square's or a hex's column and row, as they are written.
 * @param {Site} site
 */
export const coordinatesOf = ({ name }) => /^(\D*)(.*)$/.exec(name)?.slice(1) ?? [];

/**
 * Whether every column reaches the bottom row, so that its letter can be put beneath it.
 * @param {Site[]} sites
 */
function hasFullBase(sites) {
  const columns = (/** @type {Site[]} */ some) => new Set(some.map((s) => coordinatesOf(s)[0]));
  return columns(sites.filter(({ y }) => y === sites[0].y)).size === columns(sites).size;
}

/** @type {(sites: {x: number, y: number}[], across: number, down: number) => Box} */
export function boxAround(sites, across, down) {
  const [xs, ys] = [sites.map(({ x }) => x), sites.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - across, Math.min(...ys) - down];
  const [right, bottom] = [Math.max(...xs) + across, Math.max(...ys) + down];
  return { left, top, width: right - left, height: bottom - top };
}

/** @type {(one: Box, other: Box) => Box} */
function union(one, other) {
  const corners = [one, other].flatMap(({ left, top, width, height }) => [
    { x: left, y: top },
    { x: left + width, y: top + height },
  ]);
  return boxAround(corners, 0, 0);
}

/**
 * The cell of this name, or the link, whose name is those of its ends with a dash between them.
 * @param {Geometry} geometry
 * @param {string} name
 * @returns {Site | undefined}
 */
export function siteNamed({ cells }, name) {
  if (cells.has(name)) return cells.get(name);
  for (const { index = 0 } of name.matchAll(/-/g)) {
    const [one, other] = [cells.get(name.slice(0, index)), cells.get(name.slice(index + 1))];
    if (one && other)
      return { name, x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, ends: [one, other] };
  }
  return undefined;
}

/**
 * A cell's edge as a path, or that of a bar along a link.
 * @param {Geometry} geometry
 * @param {Site} site
 * @param {number} inset how far inside the edge it runs
 */
export function outline(geometry, site, inset = 0) {
  const { shape, radius } = geometry;
  const [{ x, y }, r] = [site, radius - inset];
  if (site.ends) return bar(geometry, site, Math.min(radius * 0.6, 17) - inset / 2);
  if (shape === "square") return `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
  if (shape !== "hex") return circle(x, y, r);
  return polygon(6, (HEX_CORNER * r) / radius, x, y);
}

/**
 * The two ends of the part of a link that lies clear of what stands on its cells.
 * @param {Geometry} geometry
 * @param {Site} link
 * @returns {Point[]}
 */
export function spanOf({ isTiled, radius }, { x, y, ends: [from, to] = [] }) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const half = Math.max(length / 2 - (isTiled ? 26 : radius + 5), 8) / length;
  return [-half, half].map((share) => [
    rounded(x + share * (to.x - from.x)),
    rounded(y + share * (to.y - from.y)),
  ]);
}

/** @type {(geometry: Geometry, link: Site, halfWidth: number) => string} */
function bar(geometry, link, halfWidth) {
  const [[x, y], [u, v]] = spanOf(geometry, link);
  const share = halfWidth / (Math.hypot(u - x, v - y) || 1);
  const [dx, dy] = [rounded((y - v) * share), rounded((u - x) * share)];
  return `M${x + dx} ${y + dy}L${u + dx} ${v + dy} ${u - dx} ${v - dy} ${x - dx} ${y - dy}z`;
}

/** @type {(x: number, y: number, r: number) => string} */
export const circle = (x, y, r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/**
 * A regular polygon with a corner at the top. With `inner`, it is a star.
 * @param {number} corners
 * @param {number} r
 */
export function polygon(corners, r, x = 0, y = 0, inner = 0) {
  const count = inner ? 2 * corners : corners;
  const points = Array.from({ length: count }, (_, at) => {
    const [angle, reach] = [(2 * Math.PI * at) / count, inner && at % 2 ? inner : r];
    return `${rounded(x + reach * Math.sin(angle))} ${rounded(y - reach * Math.cos(angle))}`;
  });
  return `M${points.join(" ")}z`;
}
