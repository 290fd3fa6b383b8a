// The seats as places round a globe, with arrows for what they did to each other.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { nameLabel } from "../pieces/names.js";
import { seatColour } from "../pieces/seats.js";
import { offerButton } from "../table/move-builder.js";
import { moveTitle, personAt, spokenText } from "../words.js";
import { seatOffer } from "./context.js";
import { drawTeam, seatClasses } from "./panel.js";

const [WIDTH, HEIGHT] = [360, 230];
const CLEARANCE = [46, 24]; // How far from the middle of a place an arrow starts.
const LETTER = [7, 13]; // The most room that a letter of a label takes.
const SAMPLES = 20; // An arrow is measured at so many points.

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
      drawTeam(context, seat),
    );
  });
  const shown = arrows.filter(
    ({ source, target }) => source !== target && places[source] && places[target],
  );
  const curves = shown.map(({ source, target }) => curveBetween(places[source], places[target]));
  const spots = placeLabels(shown, curves, places);
  const drawn = shown.map((arrow, at) => drawArrow(arrow, curves[at], spots[at]));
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
 * @param {number[]} from
 * @param {number[]} to
 * @returns {number[][]} the start, the control point and the end of a quadratic curve
 */
function curveBetween(from, to) {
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
  return [start, bend, end];
}

/**
 * Put each label on or beside its arrow, where it covers the least of the places, the other labels
 * and the other arrows.
 * @param {Arrow[]} arrows
 * @param {number[][][]} curves
 * @param {number[][]} places
 */
function placeLabels(arrows, curves, places) {
  const paths = curves.map(([start, bend, end]) =>
    Array.from({ length: SAMPLES + 1 }, (_, step) => {
      const t = step / SAMPLES;
      return [0, 1].map(
        (axis) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * bend[axis] + t * t * end[axis],
      );
    }),
  );
  const taken = places.map((place) => [...place, ...CLEARANCE]);
  return arrows.map(({ label }, at) => {
    const [halfWidth, halfHeight] = [(label.length * LETTER[0]) / 2, LETTER[1] / 2];
    const crossing = paths.flatMap((path, other) => (other === at ? path.slice(-2) : path));
    const shifts = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => [x, y]));
    const choices = paths[at].flatMap(([pathX, pathY], step) =>
      shifts.map(([right, down]) => {
        const [x, y] = [pathX + right * halfWidth, pathY + down * (halfHeight + 2)];
        // A box is its middle, half its width and half its height. A point has no size.
        const isCovered = (/** @type {number[]} */ [boxX, boxY, across = 1, up = 1]) =>
          Math.abs(boxX - x) < halfWidth + across && Math.abs(boxY - y) < halfHeight + up;
        const cost =
          100 * taken.filter(isCovered).length +
          crossing.filter(isCovered).length +
          Math.abs(right) +
          Math.abs(down) / 2 +
          Math.abs(step / SAMPLES - 0.4);
        return { x, y, cost };
      }),
    );
    const { x, y } = choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));
    taken.push([x, y, halfWidth, halfHeight]);
    return [x, y];
  });
}

/**
 * @param {Arrow} arrow
 * @param {number[][]} curve
 * @param {number[]} spot where its label goes
 */
function drawArrow({ source, target, label, tone }, [start, bend, end], [x, y]) {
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
