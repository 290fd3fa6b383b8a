// Laying out any scene: the goal, the rivals' panels, the middle of the table, and my own panel.

import { boardsIn, drawBoards } from "../board/board.js";
import { isCompact } from "../board/compact.js";
import { h } from "../dom.js";
import { drawPanel } from "./panel.js";
import { drawParts, isFigure } from "./parts.js";
import { drawRing } from "./ring.js";
import { drawWorld } from "./world.js";

/**
 * Who is to move, who won, and whom the headline is about. `live` is false once the game is over.
 * @typedef {{toAct: number[], winners?: number[], named?: number[], live?: boolean}} Standing
 */

/**
 * @param {import("./context.js").SceneContext} context
 * @param {Standing} standing
 * @param {Content} [goal]
 */
export function drawScene(context, standing, goal) {
  const { viewpoint, builder, parts } = context;
  const rings = parts.filter((part) => part.kind === "ring");
  const worlds = parts.filter((part) => part.kind === "world");
  const panels = parts.filter((part) => part.kind === "panel");
  // A game that draws no panels still shows who is at the table.
  for (const seat of panels.length ? [] : viewpoint.seats.keys()) {
    panels.push({ kind: "panel", seat, parts: [], status: "", team: "" });
  }
  const draw = (/** @type {Part[]} */ some) => drawParts(context, some, "table");
  const seated = (/** @type {Panel[]} */ some) =>
    some.map((panel) => drawPanel(context, panel, standing));
  const figures = draw(parts.filter(isFigure));
  const heading = h(
    "div.scene-heading",
    {},
    goal,
    figures.length > 0 && h("div.figures", {}, figures),
  );
  const papers = draw(parts.filter((part) => part.kind === "paper"));
  const things = [
    ...worlds.map((world) => drawWorld(context, world, standing)),
    ...draw(parts.filter((part) => !isFigure(part) && part.kind !== "paper")),
    ...(papers.length ? [h("div.papers", {}, papers)] : []),
  ];
  const middle = h("div.middle", {}, things);
  const props = {
    "aria-label": "The table",
    // A tap on the bare table puts away whatever is selected.
    onclick: (/** @type {Event} */ { target }) =>
      void (
        target instanceof Element &&
        target.matches(".cloth, .middle, .board-frame > svg") &&
        builder.select(null)
      ),
  };
  const boards = drawBoards(context);
  if (rings.length) {
    const inside = [
      heading,
      h("div.panels", {}, seated(panels)),
      things.length > 0 && middle,
      boards.length > 0 && h("div.boards", {}, boards),
    ];
    const drawn = rings.map((ring, at) => drawRing(context, ring, !at && pane("players", inside)));
    return h("section.scene.with-ring", props, pane("board", drawn));
  }
  // Rivals sit clockwise from me, unless the game has put its panels in an order of its own.
  const mine = panels.findIndex((panel) => panel.seat === viewpoint.seat);
  const turned = mine >= 0 && panels.every((panel, at) => !at || panel.seat > panels[at - 1].seat);
  const order = turned ? [...panels.slice(mine), ...panels.slice(0, mine)] : panels;
  const rivals = order.filter((panel) => panel.seat !== viewpoint.seat);
  // On a small screen, a map can stand in for panels that hold only figures.
  const mapped = worlds.length > 0 && rivals.every((panel) => panel.parts.every(isFigure));
  return h(
    "section.scene",
    { ...props, class: { "with-map": mapped, "with-board": boards.length } },
    pane("table", [
      heading,
      h("div.panels", {}, seated(rivals)),
      (things.length > 0 || !boards.length) && middle,
    ]),
    boards.length > 0 &&
      h(
        "div.boards",
        { class: { "with-compact": boardsIn(context.parts).some(isCompact) } },
        boards,
      ),
    mine >= 0 && pane("own", seated([panels[mine]])),
  );
}

const PANES = { table: "Shared", board: "Board", players: "Players", own: "Yours" };

/**
 * A region that scrolls, but only if `fit.js` can't make its contents small enough.
 * @type {(name: keyof typeof PANES, content: Content) => Tag}
 */
const pane = (name, content) =>
  h(
    `div.pane.${name}-pane`,
    { role: "group", "aria-label": PANES[name] },
    h("div.cloth", {}, content),
  );
