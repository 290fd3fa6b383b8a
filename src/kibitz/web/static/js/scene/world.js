// The seats as places round a globe, with arrows for what they did to each other.

import { h } from "../dom.js";
import { seatColour } from "../pieces/seats.js";
import { offering } from "../table/move-builder.js";
import { capitalise, moveLabel, shortNameOf, spokenText } from "../words.js";

const [WIDTH, HEIGHT] = [360, 230];
const CLEARANCE = [44, 22]; // from a place's middle to where an arrow starts

/**
 * @param {import("./parts.js").SceneContext} context
 * @param {World} world
 */
export function drawWorld({ viewpoint, builder }, { arrows, captions }) {
  const count = captions.length || viewpoint.seats.length;
  const places = Array.from({ length: count }, (_, seat) => {
    const angle = (2 * Math.PI * (seat - (viewpoint.seat ?? 0))) / count; // I am at the bottom
    return [WIDTH / 2 - 138 * Math.sin(angle), HEIGHT / 2 + 95 * Math.cos(angle)];
  });
  const nations = places.map(([x, y], seat) => {
    const offer = builder.offerSeat(seat);
    const style = {
      ...seatColour(seat),
      left: `${(100 * x) / WIDTH}%`,
      top: `${(100 * y) / HEIGHT}%`,
    };
    const inside = [h("b", {}, shortNameOf(viewpoint, seat)), " ", h("small", {}, captions[seat])];
    if (!offer?.act) return h("span.nation", { style, "aria-hidden": true }, inside);
    const action = spokenText(
      viewpoint,
      capitalise(moveLabel(viewpoint.game, offer.verb, builder.values)),
    );
    return h(
      "button.nation",
      { ...offering(builder, offer), style },
      h("span.unseen", {}, `${action} `),
      inside,
    );
  });
  const drawn = arrows
    .filter(({ source, target }) => source !== target && places[source] && places[target])
    .map((arrow) => drawArrow(arrow, places[arrow.source], places[arrow.target]));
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
    {},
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
 * It bends to its own left, so that one going the other way does not cover it.
 * @param {Arrow} arrow
 * @param {number[]} from
 * @param {number[]} to
 */
function drawArrow({ source, target, label, tone }, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  const bend = [
    (from[0] + to[0]) / 2 + (34 * dy) / length,
    (from[1] + to[1]) / 2 - (34 * dx) / length,
  ];
  const [start, end] = [from, to].map(([x, y]) => {
    const [toX, toY] = [bend[0] - x, bend[1] - y];
    const share = Math.min(CLEARANCE[0] / Math.abs(toX), CLEARANCE[1] / Math.abs(toY), 0.9);
    return [x + share * toX, y + share * toY];
  });
  const at = (/** @type {number} */ axis) =>
    0.42 * start[axis] + 0.46 * bend[axis] + 0.12 * end[axis];
  const heading = (Math.atan2(end[1] - bend[1], end[0] - bend[0]) * 180) / Math.PI;
  const key = `${source} ${target} ${label}`;
  return [
    h(
      `g.arrow.${tone}`,
      { key },
      h("path.shaft", { d: `M${start}Q${bend} ${end}` }),
      h("path.head", { d: "M2 0-9-5V5z", transform: `translate(${end}) rotate(${heading})` }),
    ),
    h(`text.arrow.${tone}`, { key, x: at(0), y: at(1) + 4 }, label),
  ];
}
