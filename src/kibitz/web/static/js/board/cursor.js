// Moving about a board by keyboard.

/** @typedef {import("./geometry.js").Site} Site */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Where a key leads. It is null for a key that has no meaning here.
 * @param {string} key
 * @param {Site} from
 * @param {Site[]} sites
 * @param {Site[]} offered those that can be chosen
 */
export function siteAfter(key, from, sites, offered) {
  if (key in ARROWS) return nearest(from, sites, ARROWS[key]) ?? from;
  const stops = offered.length ? offered : sites;
  const order = (/** @type {Site} */ site) => sites.indexOf(site) - sites.indexOf(from);
  if (key === "PageDown") return stops.find((site) => order(site) > 0) ?? stops[0];
  if (key === "PageUp") return stops.findLast((site) => order(site) < 0) ?? stops.at(-1);
  return key === "Home" ? stops[0] : key === "End" ? stops.at(-1) : null;
}

/**
 * The next site in a direction. One that is straight ahead comes before a nearer one to the side.
 * @type {(from: Site, sites: Site[], direction: number[]) => Site | undefined}
 */
function nearest(from, sites, [right, down]) {
  const column = (/** @type {Site} */ { name }) => name.replace(/\d+$/, "");
  const costs = sites.map((site) => {
    const [dx, dy] = [site.x - from.x, site.y - from.y];
    const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down - dy * right)];
    // Of the two hexes above or below, the one in the same column is taken.
    return ahead > 1 ? ahead + 1.6 * aside - Number(column(site) === column(from)) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? sites[costs.indexOf(least)] : undefined;
}
