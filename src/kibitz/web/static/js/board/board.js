// A board on the table: its drawing, the marks of the move that is being chosen, and its cells as
// buttons.

import { h } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { announce } from "../shell/notices.js";
import { device } from "../shell/keyboard.js";
import { pointable } from "../table/move-builder.js";
import { richText, seatPlaceholder, spokenText } from "../words.js";
import { Camera } from "./camera.js";
import { chooseCompact, isCompact } from "./compact.js";
import { siteAfter } from "./cursor.js";
import { drawingOf } from "./drawing.js";
import { cellId } from "./facts.js";
import { circle, outline, rounded, siteNamed } from "./geometry.js";
import { cellOffers, cellsOf, keysOf, nameIn } from "./offers.js";
import { hasTile, isPiece } from "./tokens.js";

/** @typedef {import("../scene/context.js").SceneContext} SceneContext */
/** @typedef {import("./geometry.js").Site} Site */
/** @typedef {import("./drawing.js").Drawn} Drawn */
/** @typedef {import("./offers.js").CellOffers} CellOffers */

const ZOOM_STEP = 1.7;
const MANY = 30; // Where more empty cells than this can be chosen, their dots are faint.
const LONG_KEY = 8; // A key with more entries than this may have to scroll.
const FEW_SPOKEN = 8;
const KEYS = "Arrow keys move. Page Down goes to the next cell that can be chosen. Enter chooses.";
const NAMES = h("g.names"); // The camera fills it, and a redraw leaves it alone.

/** @type {Map<number, {camera: Camera, cursor: string}>} By each board's place among the boards. */
const states = new Map();

/** @param {number} number */
function stateOf(number) {
  const state = states.get(number) ?? { camera: new Camera(), cursor: "" };
  states.set(number, state);
  return state;
}

/** @param {Part[]} parts */
export const boardsIn = (parts) => parts.filter((part) => part.kind === "boardview");

/**
 * A test of whether the boards show a cell, by its key.
 * @param {Viewpoint} viewpoint
 * @param {Part[]} parts
 */
export const showsCell = (viewpoint, parts) => (/** @type {string} */ key) =>
  boardsIn(parts).some((part) => sitesOf(drawingOf(viewpoint, part), [key]).length > 0);

/**
 * Those of these cells that are on this board.
 * @type {(drawing: Drawn, keys: Iterable<string>) => Site[]}
 */
export function sitesOf({ part, geometry }, keys) {
  const names = new Set([...keys].flatMap((key) => nameIn(part, key) ?? []));
  return [...names].flatMap((name) => siteNamed(geometry, name) ?? []);
}

/**
 * The cells that matter most just now: those of my move so far, or else those of the last.
 * @type {(context: SceneContext, drawing: Drawn) => Site[]}
 */
function actionOn({ builder }, drawing) {
  const { game, selected, values, openVerbs } = builder;
  const move = selected ?? (values.length ? builder.matching(openVerbs[0])[0] : null);
  const mine = move ? cellsOf(game, move, selected ? undefined : values.length) : [];
  return mine.length ? sitesOf(drawing, mine) : lastOn(drawing);
}

/** @param {Drawn} drawing */
const lastOn = ({ part, geometry }) => part.last.flatMap((name) => siteNamed(geometry, name) ?? []);

/** @param {SceneContext} context */
export function drawBoards(context) {
  const boards = boardsIn(context.parts);
  chooseCompact(context.builder, boards);
  const offers = cellOffers(
    context,
    boards.every((part, at) => isCompact(part) || stateOf(at).camera.isRoomy),
  );
  return boards.map((part, at) => drawBoard(context, part, at, offers, boards.length > 1));
}

/**
 * Point each board's camera. Call this after each redraw, once the boards have their sizes.
 * @param {Element} scene
 * @param {SceneContext} context
 */
export function showBoards(scene, context) {
  const pictures = scene.querySelectorAll(".board-frame > svg");
  boardsIn(context.parts).forEach((part, at) => {
    const [svg, drawing] = [pictures[at], drawingOf(context.viewpoint, part)];
    // Nothing that I tap may move the board under my finger, so it follows only what comes to me.
    const { game, hinted, advice, selected } = context.builder;
    const advised = advice ? selected : hinted;
    const news = advised ? sitesOf(drawing, cellsOf(game, advised)) : lastOn(drawing);
    if (svg instanceof SVGSVGElement) stateOf(at).camera.show(svg, drawing, news);
  });
}

/**
 * @param {SceneContext} context
 * @param {BoardView} part
 * @param {number} number
 * @param {CellOffers} offers
 * @param {boolean} isCaptioned
 */
function drawBoard(context, part, number, offers, isCaptioned) {
  const { viewpoint } = context;
  const [drawing, state] = [drawingOf(viewpoint, part), stateOf(number)];
  const owner = part.seat === null ? "" : seatPlaceholder(part.seat);
  const label = owner && !part.label.includes(owner) ? `${part.label} (${owner})` : part.label;
  const offered = sitesOf(drawing, offers.next.keys());
  const zoom = (/** @type {number} */ factor) =>
    state.camera.step(factor, actionOn(context, drawing));
  return h(
    `div.board.${part.board.shape}-board`,
    {
      key: number,
      class: { offering: offered.length > 0, labelled: isCaptioned, compact: isCompact(part) },
    },
    h(
      "div.board-frame",
      { style: { "--aspect": drawing.geometry.box.width / drawing.geometry.box.height } },
      h(
        "svg",
        {
          role: "application",
          "aria-roledescription": "board",
          "aria-label": spokenText(viewpoint, label),
          "aria-describedby": `board-keys-${number}`,
        },
        h(
          "g",
          { "aria-hidden": true },
          drawing.ground,
          drawChoice(context, drawing, offers),
          drawOffered(drawing, offered),
          drawing.pieces,
          NAMES,
          drawPreview(context, drawing),
        ),
        drawCells(context, drawing, offers, state, zoom),
      ),
    ),
    h("span", { id: `board-keys-${number}`, hidden: true }, KEYS),
    h(
      "div.board-foot",
      {},
      isCaptioned && h("p.board-label", { "aria-hidden": true }, richText(viewpoint, label)),
      drawing.key.length > 0 &&
        h(
          "ul.board-key",
          { "aria-label": "Key", tabindex: drawing.key.length > LONG_KEY && 0 },
          drawing.key,
        ),
      h(
        "div.zoom",
        {},
        iconButton("minus", "Zoom out", { onclick: () => zoom(1 / ZOOM_STEP) }),
        iconButton("plus", "Zoom in", { onclick: () => zoom(ZOOM_STEP) }),
      ),
    ),
  );
}

/**
 * The cells that have been chosen, and those of the move that is on show.
 * @type {(context: SceneContext, drawing: Drawn, offers: CellOffers) => Tag}
 */
function drawChoice({ builder }, drawing, { chosen }) {
  const { game, previewed, given } = builder;
  const shown = [...given, ...(previewed ? [previewed] : [])].flatMap((move) =>
    cellsOf(game, move),
  );
  const { geometry } = drawing;
  const inset = geometry.isTiled ? 3 : -8;
  return h(
    "g.choice",
    {},
    sitesOf(drawing, new Set([...chosen, ...shown])).map((site) =>
      h("path", {
        d: outline(geometry, site, site.ends ? 0 : inset),
        class: { clear: hasTile(drawing.part, site) },
      }),
    ),
  );
}

/**
 * A ring round each piece or tile that can be chosen, and a dot on each bare cell.
 * @type {(drawing: Drawn, offered: Site[]) => Tag}
 */
function drawOffered({ part, geometry }, offered) {
  const { isTiled, radius } = geometry;
  const isBare = (/** @type {Site} */ { name, ends }) =>
    !Object.hasOwn(part.tokens, name) && (isTiled || ends);
  const [bare, held] = [offered.filter(isBare), offered.filter((site) => !isBare(site))];
  const isMany = bare.length > MANY;
  const dots = bare.map(({ x, y, ends }) => circle(x, y, isMany ? 7 : ends ? 9 : 14));
  const rings = held.map((site) => {
    const isRound =
      !site.ends &&
      isTiled &&
      part.tokens[site.name].every(isPiece) &&
      part.tokens[site.name].length === 1;
    if (isRound) return circle(site.x, site.y, radius - 4);
    return outline(geometry, site, site.ends ? 0 : isTiled ? 6 : -5);
  });
  return h(
    "g.offered",
    { class: { crowded: held.length > MANY } },
    h("path.dots", { d: dots.join(""), class: { many: isMany } }),
    h("path.casing", { d: rings.join("") }),
    h("path.rings", { d: rings.join("") }),
  );
}

/**
 * Arrows from cell to cell for the move that is on show, and what it would do to each cell.
 * @type {(context: SceneContext, drawing: Drawn) => Tag}
 */
function drawPreview({ builder: { game, previewed } }, drawing) {
  const path = previewed ? sitesOf(drawing, cellsOf(game, previewed)) : [];
  const arrows = path.slice(1).map((to, at) => {
    const [dx, dy] = [to.x - path[at].x, to.y - path[at].y];
    const [length, angle] = [
      rounded(Math.hypot(dx, dy)),
      rounded((Math.atan2(dy, dx) * 180) / Math.PI),
    ];
    const transform = `translate(${path[at].x} ${path[at].y}) rotate(${angle})`;
    const d = `M26-6H${length - 30}v-10l26 16-26 16V6H26z`;
    return length > 56 && h("path.step", { d, transform });
  });
  const marks = Object.entries(previewed?.marks ?? {}).map(([name, mark]) => {
    const site = siteNamed(drawing.geometry, name);
    return site && h("text.cell-mark", { x: site.x, y: site.y }, mark);
  });
  return h("g.preview", {}, arrows, marks);
}

/**
 * Every cell is a button, since one that can't be chosen can still be read. So is each link that
 * matters. The board is one stop for the Tab key.
 * @param {SceneContext} context
 * @param {Drawn} drawing
 * @param {CellOffers} offers
 * @param {ReturnType<typeof stateOf>} state
 * @param {(factor: number) => void} zoom
 */
function drawCells(context, drawing, { next, instead, chosen }, state, zoom) {
  const [{ viewpoint, builder, parts }, { part, geometry }] = [context, drawing];
  const isPicked = (/** @type {string} */ key) => chosen.includes(key) || instead.has(key);
  /** A cell has two keys, and goes by whichever is in use. */
  const keyOf = (/** @type {string} */ name) => {
    const keys = keysOf(part, name);
    return keys.find((key) => next.has(key)) ?? keys.find(isPicked) ?? keys[0];
  };
  const held = [...Object.keys(part.tokens), state.cursor].map(keyOf);
  const links = sitesOf(drawing, new Set([...next.keys(), ...chosen, ...held])).filter(
    ({ ends }) => ends,
  );
  const sites = [...geometry.cells.values(), ...links];
  const offered = sites.filter(({ name }) => next.has(keyOf(name)));
  const hasFocus = document.activeElement?.matches(".cell");
  const rested = sites.find(({ name }) => name === state.cursor);
  const keeps = rested && (hasFocus || !offered.length || offered.includes(rested));
  const cursor = keeps ? rested : (offered[0] ?? sites[0]);

  const cells = sites.map((site) => {
    const [key, id] = [keyOf(site.name), cellId(parts, part, site.name)];
    const offer = next.get(key) ?? {};
    const isChosen = offer.chosen || chosen.includes(key);
    const act =
      offer.act ?? (chosen.includes(key) ? () => builder.startAgain() : instead.get(key)?.act);
    const { onclick, onfocus, ...pointing } = pointable(
      builder,
      { ...offer, act },
      isChosen ? null : id,
    );
    const standing = isChosen ? "Chosen." : offer.act ? "Can be chosen." : "";
    return h("path.cell", {
      key: site.name,
      d: outline(
        geometry,
        site,
        geometry.isTiled || site.ends ? 0 : Math.min(geometry.radius - 38, 0),
      ),
      role: "button",
      tabindex: site === cursor ? 0 : -1,
      "data-cell": site.name,
      "aria-label": `${site.name}. ${drawing.spoken(site.name)} ${standing}`.trim(),
      "aria-describedby": offer.move && offer.move === builder.previewed ? "preview" : null,
      class: { playable: offer.act, chosen: isChosen, read: builder.inspected === id },
      ...pointing,
      onclick: () => {
        state.cursor = site.name;
        onclick();
        if (act && device === "keyboard") sayWhatIsNext(viewpoint, site);
      },
      onfocus: (/** @type {PointerEvent} */ event) => {
        state.cursor = site.name;
        if (device === "keyboard") state.camera.reveal([site]);
        onfocus(event);
      },
    });
  });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const { key, target, currentTarget: layer } = event;
    if (!(target instanceof Element && layer instanceof Element)) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const from = sites[[...layer.children].indexOf(target)];
    const to = siteAfter(key, from, sites, offered);
    if (to)
      /** @type {SVGElement} */ (layer.children[sites.indexOf(to)]).focus({ preventScroll: true });
    else if (key === "Enter" || key === " ")
      event.repeat || target.dispatchEvent(new Event("click"));
    else if (["+", "=", "-"].includes(key)) zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    else return;
    state.camera.reveal([to ?? from]);
    event.preventDefault();
  };
  return h("g.cells", { onkeydown }, cells);
}

/**
 * Tell a screen reader where a piece that has just been chosen can go.
 * @param {Viewpoint} viewpoint
 * @param {Site} site
 */
function sayWhatIsNext(viewpoint, { name }) {
  const guide = document.querySelector(".guide")?.textContent ?? "";
  if (!document.querySelector(".action-bar .cancel")) return;
  const names = [...document.querySelectorAll(".cell.playable")].map((cell) =>
    cell.getAttribute("data-cell"),
  );
  const where = names.length > FEW_SPOKEN ? `${names.length} choices.` : names.join(", ");
  announce(spokenText(viewpoint, `${name} chosen. ${guide} ${where}`.trim()));
}
