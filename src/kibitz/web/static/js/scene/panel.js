// What lies in front of one player.

import { pieceIcon } from "../board/pieces.js";
import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { nameLabel } from "../pieces/names.js";
import { badge, seatColour } from "../pieces/seats.js";
import { offerButton } from "../table/move-builder.js";
import { moveTitle, personAt, richText, spokenText } from "../words.js";
import { seatOffer } from "./context.js";
import { drawParts, isFigure } from "./parts.js";

/**
 * @param {import("./context.js").SceneContext} context
 * @param {Panel} panel
 * @param {import("./scene.js").Standing} standing
 */
export function drawPanel(context, { seat, parts, status }, standing) {
  const { viewpoint, builder, seatVerb = 0 } = context;
  const [player, role] = [viewpoint.seats[seat], viewpoint.game.roles[seat]];
  const marks = seatClasses(viewpoint, seat, standing);
  const standIn = standing.live && player?.away && !player.bot;
  const offline =
    standing.live && player && !player.online && !player.bot && !player.away && !marks.mine;
  const flags = [marks.won && "won", marks.acting && "to move", offline && "offline"]
    .filter(Boolean)
    .join(", ");
  const flagIcon = marks.won ? "crown" : offline ? "offline" : "play";
  const head = h(
    "div.panel-head",
    {},
    context.parts.some(({ kind }) => kind === "boardview")
      ? pieceIcon(viewpoint.game, { owner: seat })
      : badge(seat),
    h("h2", {}, role && [h("span", {}, role), " "], nameLabel(personAt(viewpoint, seat))),
    player?.bot && h("span.label.bot-level", {}, player.bot),
    // The flag's room is always kept, so that nothing shifts when the turn passes.
    h(
      "span.flag",
      { title: flags, class: { offline } },
      flags && [icon(flagIcon), h("span.unseen", {}, flags)],
    ),
  );
  const draw = (/** @type {Part[]} */ some, isMinor = false) =>
    drawParts(context, some, String(seat), isMinor);
  const isSmall = (/** @type {Part} */ part) => isFigure(part) || part.kind === "chips";
  const things = parts.filter((part) => !isSmall(part));
  // My own rows are drawn large, but if some are main or have moves, then only those are.
  const rows = marks.mine ? things.filter((part) => part.kind === "row") : [];
  const main = rows.filter((row) => row.main || row.verb);
  const dice = marks.mine ? things.filter((part) => part.kind === "dice") : [];
  const large = main.length ? main : rows;
  // Empty rows are small, but one keeps its place if there is nothing else.
  const filled = large.filter((row) => row.cards.length > 0);
  /** @type {Part[]} */
  const major = filled.length ? filled : dice.length ? dice : large.slice(0, 1);
  const minor = things.filter((part) => !major.includes(part));
  const single = things.length === 1;
  const figures = [
    drawTeam(context, seat),
    draw(parts.filter(isSmall)),
    status && h("span.status", {}, richText(viewpoint, status)),
    standIn && h("span.status", {}, "bot standing in"),
  ];
  const offer = seatOffer(context, seat);
  const action = () => moveTitle(viewpoint.game, seatVerb, [...builder.values, [seat]]);
  return h(
    "div.panel",
    { key: seat, style: seatColour(seat), class: { ...marks, chosen: builder.hasFixedSeat(seat) } },
    head,
    major.length > 0 && h("div.things.major", {}, draw(major)),
    minor.length > 0 && h("div.things.minor", { class: { single } }, draw(minor, true)),
    figures.flat().some(Boolean) && h("div.figures", {}, figures),
    offer.act &&
      h("button.pick-seat", {
        ...offerButton(builder, offer),
        "aria-label": spokenText(viewpoint, action()),
      }),
  );
}

/**
 * The label of a seat's team, if I know it. Those of my own team stand out.
 * @param {import("./context.js").SceneContext} context
 * @param {number} seat
 */
export function drawTeam({ viewpoint, parts }, seat) {
  const panels = parts.filter((part) => part.kind === "panel");
  const [team, mine] = [seat, viewpoint.seat].map((at) => panels.find((p) => p.seat === at)?.team);
  return team && h("span.team", { class: { ours: team === mine } }, richText(viewpoint, team));
}

/**
 * How a seat stands, as CSS classes.
 * @param {Viewpoint} viewpoint
 * @param {number} seat
 * @param {import("./scene.js").Standing} standing
 */
export const seatClasses = (viewpoint, seat, { toAct, winners = [], named = [] }) => ({
  mine: seat === viewpoint.seat,
  acting: toAct.includes(seat),
  won: winners.includes(seat),
  named: named.includes(seat),
});
