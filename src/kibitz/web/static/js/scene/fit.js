// Fitting a scene to the screen. It is drawn as large as it can be while all of it is in view.

import { arrangeBoards, naturalHeight } from "../board/arrangement.js";
import { boardsIn, showBoards } from "../board/board.js";
import { fitNames } from "../pieces/names.js";

/** From the largest to the smallest. The style sheets leave out detail at each of two sizes. */
const ZOOMS = [1.7, 1.5, 1.3, 1.15, 1, 0.9, 0.8, 0.7, 0.6];
const [COMPACT, TIGHT] = [0.9, 0.7];
const SLACK = 3; // layouts
const WHAT_MATTERS = [".named:not(.mine)", ".playable", ".paper", ".middle"]; // The first matters most.
const MARGIN = 20; // So many pixels are left for the sign that there is more.
const WIDTH_AT_ZOOM_1 = 330; // pixels
/** Wide panels have room for names, so they are worth a slightly smaller zoom. Widths are in ems. */
const SIZES = ZOOMS.flatMap((zoom) => [
  { zoom, panelWidth: 13, fewestColumns: 1, merit: zoom + 0.16 },
  { zoom, panelWidth: 9.5, fewestColumns: 2, merit: zoom },
]).sort((a, b) => b.merit - a.merit);
/**
 * Where there is room, a designer's cards are drawn whole: all that are in the middle and in my hand,
 * or else only my own. Each has a zoom and a card's width in rems. A narrower one could not be read.
 */
const WITH_DESIGNS = Object.entries({
  all: [
    [1.5, 11],
    [1.3, 9.5],
    [1.15, 8.25],
    [1, 7.25],
  ],
  own: [
    [1.3, 9.5],
    [1.15, 8.25],
    [1, 8.25],
    [1, 7],
    [0.9, 7],
  ],
}).flatMap(([designs, sizes]) =>
  sizes.flatMap(([zoom, cardWidth]) =>
    SIZES.filter((size) => size.zoom === zoom).map((size) => ({
      ...size,
      cuts: 0,
      designs,
      cardWidth,
    })),
  ),
);
/**
 * Text is no smaller on a compact card, so every size is tried before any of it is cut.
 * @type {((typeof SIZES)[number] & {cuts: number, designs?: string, cardWidth?: number})[]}
 */
const LAYOUTS = [
  ...WITH_DESIGNS,
  ...SIZES.map((size) => ({ ...size, cuts: 0 })),
  ...SIZES.filter(({ zoom }) => zoom <= COMPACT).map((size) => ({ ...size, cuts: 1 })),
  ...SIZES.filter(({ zoom }) => zoom <= TIGHT).map((size) => ({ ...size, cuts: 2 })),
];
const BESIDE_BOARD = 1; // the largest zoom, where a board can use the room
const OWN_SHARE = 0.55; // If the table has to scroll, my panel may have so much of it.

/** @type {WeakMap<Element, {parts: Part[], size: string, level: number}>} */
const fitted = new WeakMap();

/**
 * Call this after each redraw. It does nothing unless the scene or its room has changed, so no tap
 * can move anything.
 * @param {Element} root
 * @param {import("./context.js").SceneContext} context
 */
export function fitScene(root, context) {
  const scene = root.querySelector(".scene");
  if (!(scene instanceof HTMLElement)) return;
  fitParts(root, scene, context);
  showBoards(scene, context);
}

/** @type {(root: Element, scene: HTMLElement, context: import("./context.js").SceneContext) => void} */
function fitParts(root, scene, context) {
  const { viewpoint, parts } = context;
  const [before, size] = [fitted.get(scene), `${scene.clientWidth} ${scene.clientHeight}`];
  if (before?.parts === parts && before.size === size) return;
  const panes = [...scene.querySelectorAll(".pane")].filter((pane) => pane instanceof HTMLElement);
  // A ring's size does not depend on the zoom.
  const zoomed = panes.filter((pane) => !pane.matches(".board-pane"));
  scene.style.removeProperty("--own-height");
  const hasBoard = boardsIn(parts).length > 0;
  if (hasBoard)
    scene.style.setProperty("--board-height", `${naturalHeight(context, scene.clientWidth)}px`);
  /** @type {Record<string, Element | null>} */
  const designed = {
    all: scene.querySelector(".whole"),
    own: scene.querySelector(".major .whole"),
  };
  const best = LAYOUTS.findIndex((layout) => {
    // A board needs the room more.
    if (layout.designs && (hasBoard || !designed[layout.designs])) return false;
    if (hasBoard && layout.zoom > BESIDE_BOARD) return false;
    apply(scene, layout);
    const fits = layout.zoom * WIDTH_AT_ZOOM_1 <= scene.clientWidth && !zoomed.some(overflows);
    return fits || layout === LAYOUTS.at(-1);
  });
  // The table grows again only when it has room to spare, so that it doesn't pulse with each move.
  const spare = before?.size === size ? before.level - best : 0;
  const isAlike = (/** @type {(typeof LAYOUTS)[number]} */ { cuts, designs }) =>
    cuts === LAYOUTS[best].cuts && designs === LAYOUTS[best].designs;
  const stays = spare > 0 && spare <= SLACK && isAlike(LAYOUTS[best + spare]);
  if (stays) apply(scene, LAYOUTS[best + spare]);
  const level = stays && !zoomed.some(overflows) ? best + spare : best;
  apply(scene, LAYOUTS[level]);
  shareHeight(scene);
  arrangeBoards(scene, context);
  fitted.set(scene, { parts, size, level });
  fitNames(root, viewpoint);
  panes.forEach(showWhatMatters);
}

/**
 * My panel takes all the room that it needs, unless that would leave too little for the rest.
 * @param {HTMLElement} scene
 */
function shareHeight(scene) {
  const shared = scene.querySelector(".table-pane");
  if (!(shared instanceof HTMLElement) || !overflows(shared)) return;
  const boards = scene.querySelector(":scope > .boards");
  const room =
    scene.clientHeight - (boards?.clientWidth === scene.clientWidth ? boards.clientHeight : 0);
  const left = room - shared.clientHeight - hiddenHeight(shared);
  scene.style.setProperty("--own-height", `${Math.max(left, room * OWN_SHARE)}px`);
}

/**
 * @param {HTMLElement} scene
 * @param {(typeof LAYOUTS)[number]} layout
 */
function apply(scene, { zoom, panelWidth, fewestColumns, cuts, designs = "", cardWidth = 0 }) {
  scene.dataset.designs = designs;
  scene.style.setProperty("--whole-card", `${cardWidth}rem`);
  scene.style.setProperty("--zoom", String(zoom));
  scene.toggleAttribute("data-compact", zoom <= COMPACT);
  scene.toggleAttribute("data-brief", cuts > 0);
  scene.toggleAttribute("data-terse", cuts > 1);
  scene.toggleAttribute("data-tight", zoom <= TIGHT);
  const panels = scene.querySelector(".panels");
  if (!panels?.childElementCount) return;
  const narrowest = panelWidth * parseFloat(getComputedStyle(panels).fontSize);
  const most = Math.max(Math.floor(panels.clientWidth / narrowest), fewestColumns);
  const rows = Math.ceil(panels.childElementCount / most);
  scene.style.setProperty("--columns", String(Math.ceil(panels.childElementCount / rows)));
}

/** @param {HTMLElement} pane */
const hiddenHeight = (pane) => (pane.firstElementChild?.clientHeight ?? 0) - pane.clientHeight;

/** @param {HTMLElement} pane */
const overflows = (pane) => hiddenHeight(pane) > 1;

/**
 * Scroll a pane that overflows to what matters, such as whoever the headline names. Mark each edge
 * beyond which there is more.
 * @param {HTMLElement} pane
 */
function showWhatMatters(pane) {
  const target = WHAT_MATTERS.map((selector) => pane.querySelector(selector)).find(
    (found) => found?.clientHeight,
  );
  if (target && overflows(pane)) {
    const [box, frame] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
    const [above, below] = [box.top - frame.top - MARGIN, box.bottom - frame.bottom + MARGIN];
    pane.scrollTop += Math.min(above, Math.max(below, 0));
  }
  const markEdges = () => {
    pane.toggleAttribute("data-more-above", pane.scrollTop > 4);
    pane.toggleAttribute("data-more-below", pane.scrollTop < hiddenHeight(pane) - 4);
  };
  pane.onscroll = markEdges;
  markEdges();
  if (overflows(pane)) pane.tabIndex = 0;
  else pane.removeAttribute("tabindex");
}
