// Laying out any scene: the others' panels, the middle of the table, and then my own panel.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { badge, seatColour } from "../pieces/seats.js";
import { offering } from "../table/move-builder.js";
import { capitalise, personAt, moveLabel, shortNameOf, richText } from "../words.js";
import { drawPart } from "./parts.js";
import { drawRing } from "./ring.js";

/** @typedef {import("./parts.js").SceneContext} SceneContext */
/** @typedef {{toAct: number[], winners?: number[], live?: boolean, mapped?: boolean}} Standing */

/**
 * @param {SceneContext} context
 * @param {Part[]} parts
 * @param {Standing} standing
 */
export function drawScene(context, parts, standing) {
  const { seat, seats } = context.viewpoint;
  const mapped = parts.some((part) => part.kind === "world"); // seats are then picked there
  const rings = parts.filter((part) => part.kind === "ring");
  const panels = parts.filter((part) => part.kind === "panel");
  // A game that draws no panels still shows who is at the table.
  for (const number of panels.length ? [] : seats.keys()) {
    panels.push({ kind: "panel", seat: number, parts: [], status: "" });
  }
  const draw = (/** @type {Part[]} */ some) => some.map((part) => drawPart(context, part, "table"));
  const figures = parts.filter((part) => part.kind === "track" || part.kind === "counter");
  const things = parts.filter((part) => !["track", "counter", "ring", "panel"].includes(part.kind));
  const top = figures.length > 0 && h("div.figures", {}, draw(figures));
  // A world comes last, with the figures over it, so that a small screen keeps both in sight.
  const worlds = things.filter((part) => part.kind === "world");
  const rest = draw(things.filter((part) => part.kind !== "world"));
  const middle =
    things.length > 0 &&
    h("div.middle", {}, rest, mapped && h("div.mapped", {}, top, draw(worlds)));
  const seated = (/** @type {Panel[]} */ some) =>
    some.map((panel) => drawPanel(context, panel, { ...standing, mapped }));
  /** @type {(ringed: boolean, ...content: Content[]) => Tag} */
  const felt = (ringed, ...content) =>
    h(
      "section.scene",
      { "aria-label": "The table", tabindex: 0, class: { ringed } },
      h("div.cloth", {}, content),
    );
  if (rings.length) {
    const within = [top, h("div.panels", {}, seated(panels)), middle];
    return felt(
      true,
      rings.map((ring, at) => drawRing(context, ring, at ? [] : within)),
    );
  }
  // Clockwise from me, unless the game has put its panels in an order of its own.
  const mine = panels.findIndex((panel) => panel.seat === seat);
  const turned = mine >= 0 && panels.every((panel, at) => !at || panel.seat > panels[at - 1].seat);
  const order = turned ? [...panels.slice(mine), ...panels.slice(0, mine)] : panels;
  const others = order.filter((panel) => panel.seat !== seat);
  const strips =
    others.length > Math.floor(innerWidth / 300) || innerWidth < 576 || innerHeight < 544;
  return felt(
    false,
    !mapped && top,
    h("div.panels", { class: { strips } }, seated(others)),
    middle,
    mine >= 0 && h("div.near", {}, seated([panels[mine]])),
  );
}

/**
 * @param {SceneContext} context
 * @param {Panel} panel
 * @param {Standing} standing
 */
function drawPanel(context, { seat, parts, status }, { toAct, winners = [], live, mapped }) {
  const { viewpoint, builder } = context;
  const [sitter, acting, offer] = [
    viewpoint.seats[seat],
    toAct.includes(seat),
    builder.offerSeat(seat),
  ];
  const absent = live && sitter && !sitter.online && seat !== viewpoint.seat && "offline";
  const about = sitter?.bot ?? (live && sitter?.away ? "bot standing in" : absent);
  const head = h(
    "div.panel-head",
    {},
    badge(seat),
    h("h2", {}, h("bdi", {}, shortNameOf(viewpoint, seat))),
    viewpoint.game.roles[seat] && h("bdi.label", {}, personAt(viewpoint, seat)),
    about && h("span.label", { class: { level: sitter?.bot } }, about),
    status && h("span.status", {}, richText(viewpoint, status)),
    acting && h("span.flag", { title: "To move" }, icon("play"), h("span.unseen", {}, "to move")),
    winners.includes(seat) && h("span.flag", {}, icon("crown"), "won"),
  );
  const aimed =
    offer?.act &&
    !mapped &&
    h(
      "button.aim",
      offering(builder, offer),
      richText(
        viewpoint,
        capitalise(moveLabel(viewpoint.game, offer.verb, [...builder.values, [seat]])),
      ),
    );
  return h(
    "div.panel",
    { key: seat, style: seatColour(seat), class: { acting, mine: seat === viewpoint.seat } },
    head,
    parts.length > 0 &&
      h(
        "div.panel-parts",
        {},
        parts.map((part) => drawPart(context, part, String(seat))),
      ),
    aimed,
  );
}
