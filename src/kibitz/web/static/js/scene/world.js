// The seats as places round a globe, with arrows for what they did to each other.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { nameLabel } from "../pieces/names.js";
import { seatColour } from "../pieces/seats.js";
import { offerButton } from "../table/move-builder.js";
import { moveTitle, personAt, spokenText } from "../words.js";
import { seatOffer } from "./context.js";
import { seatClasses } from "./panel.js";

const [WIDTH, HEIGHT] = [360, 230];
const CLEARANCE = [46, 24]; // How far from the middle of a place an arrow starts.

/**
 * @param {import("./context.js").SceneContext} context
 * @param {World} world
 * @param {import("./scene.js").Standing} standing
 */
export function drawWorld(context, { arrows, captions }, standing) {
  const { viewpoint, builder, seatVerb = 0 } = context;
  const count = captions.length || viewpoint.seats.length;
  const places = Array.from({ length: count }, (_, seat) => {
    const angle = (2 * Math.PI * (seat - (viewpoint.seat ?? 0))) / count; // I am at the bottom.
    return [WIDTH / 2 - 134 * Math.sin(angle), HEIGHT / 2 + 91 * Math.cos(angle)];
  });
  const nations = places.map(([x, y], seat) => {
    const [offer, role] = [seatOffer(context, seat), viewpoint.game.roles[seat]];
    const button = offerButton(builder, offer, `seat ${seat}`);
    const marks = seatClasses(viewpoint, seat, standing);
    const [left, top] = [`${(100 * x) / WIDTH}%`, `${(100 * y) / HEIGHT}%`];
    const action = offer.act && moveTitle(viewpoint.game, seatVerb, builder.values);
    return h(
      "button.nation",
      {
        ...button,
        "aria-disabled": null, // A place can always be read.
        class: { ...button.class, ...marks },
        style: { ...seatColour(seat), left, top },
      },
      action && h("span.unseen", {}, `${spokenText(viewpoint, action)} `),
      h("b", {}, role, marks.acting && icon("play"), marks.won && icon("crown")),
      " ",
      nameLabel(personAt(viewpoint, seat)),
      " ",
      h("small", {}, captions[seat]),
    );
  });
  /** @type {number[][]} */
  const labels = [];
  const drawn = arrows
    .filter(({ source, target }) => source !== target && places[source] && places[target])
    .map((arrow) => drawArrow(arrow, places[arrow.source], places[arrow.target], labels));
  const globe = h(
    "g.globe",
    { transform: `translate(${WIDTH / 2} ${HEIGHT / 2})` },
    [150, 105, 45].map((rx) => h("ellipse", { rx, ry: 103 })),
    h("path", { d: "M-150 0H150M-128-54H128M-128 54H128" }),
  );
  // The story and the panels say all of this in words.
  const picture = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true };
  return h(
    "div.world",
    { style: { "--places": count } },
    h(
      "svg",
      picture,
      globe,
      drawn.map(([line]) => line),
      drawn.map(([, label]) => label),
    ),
    nations,
  );
}

/**
 * An arrow bends toward the middle, so that there is room for one between neighbours. It also
 * bends to its own left, so that one going the other way does not cover it.
 * @param {Arrow} arrow
 * @param {number[]} from
 * @param {number[]} to
 * @param {number[][]} labels has the places of the labels so far, and gains this arrow's
 */
function drawArrow({ source, target, label, tone }, from, to, labels) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  const [midX, midY] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  const pull = Math.max(1.25 - length / 190, 0);
  const bend = [
    midX + pull * (WIDTH / 2 - midX) + (26 * dy) / length,
    midY + pull * (HEIGHT / 2 - midY) - (26 * dx) / length,
  ];
  const [start, end] = [from, to].map(([x, y]) => {
    const [toX, toY] = [bend[0] - x, bend[1] - y];
    const share = Math.min(CLEARANCE[0] / Math.abs(toX), CLEARANCE[1] / Math.abs(toY), 0.9);
    return [x + share * toX, y + share * toY];
  });
  const spots = [0.35, 0.5, 0.2, 0.65, 0.8].map((t) =>
    [0, 1].map(
      (axis) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * bend[axis] + t * t * end[axis],
    ),
  );
  const isFree = (/** @type {number[]} */ [x, y]) =>
    labels.every((other) => Math.abs(other[0] - x) > 48 || Math.abs(other[1] - y) > 12);
  const [x, y] = spots.find(isFree) ?? spots[0];
  labels.push([x, y]);
  const heading = (Math.atan2(end[1] - bend[1], end[0] - bend[0]) * 180) / Math.PI;
  const key = `${source} ${target} ${label}`;
  return [
    h(
      `g.arrow.${tone}`,
      { key },
      h("path.shaft", { d: `M${start}Q${bend} ${end}` }),
      h("path.head", { d: "M2 0-9-5V5z", transform: `translate(${end}) rotate(${heading})` }),
    ),
    h(`text.arrow.${tone}`, { key, x, y: y + 4 }, label),
  ];
}
