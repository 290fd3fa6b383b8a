// A table that is waiting for its players.

import { h, submitted } from "../dom.js";
import { preferences } from "../storage.js";
import { badge } from "../pieces/seats.js";
import { optionLabel } from "../shell/rules.js";
import { duration, formatValue } from "../words.js";
import { clockTerms } from "./clocks.js";
import { headline } from "./headline.js";
import { drawTalk } from "./sidebar.js";

/** @typedef {import("./client.js").TableClient} TableClient */

/** @param {string} name */
export const nameField = (name = preferences().name) =>
  h(
    "label.field",
    {},
    "Your name",
    h("input", {
      name: "name",
      required: true,
      maxlength: 40,
      autocomplete: "nickname",
      value: name,
    }),
  );

/**
 * @param {TableClient} client
 * @param {Content} invitation
 */
export function drawLobby(client, invitation) {
  const { view, game, me } = client;
  const join = h(
    "form.sit",
    { onsubmit: submitted(({ name }) => client.join(name)) },
    nameField(),
    h("button.primary", {}, "Take a seat"),
  );
  const accept = () => client.whileBusy(() => client.ask("POST", "accept"));
  const terms = [
    view.clock ? `${duration(view.clock)} a move` : "No clock",
    view.master === null && (view.hints ? "Hints allowed" : "No hints"),
    ...game.options
      .filter((option) => view.options[option.name] !== option.default)
      .map((option) => `${optionLabel(option)}: ${formatValue(view.options[option.name])}`),
  ];
  return h(
    "div.page.lobby",
    {},
    h(
      "section.sheet.stacked",
      {},
      h("h2", { id: "prompt", tabindex: -1 }, headline(client).state),
      h("p", {}, game.summary),
      h(
        "ul.terms",
        { "aria-label": "Settings" },
        terms.filter(Boolean).map((term) => h("li", {}, term)),
      ),
      h("p.faint.beneath", {}, clockTerms(game, view.clock)),
      !me && view.seats.includes(null) && join,
      me?.invited && h("button.primary", { type: "button", onclick: accept }, "Join the rematch"),
      h(
        "ol.seats",
        {},
        view.seats.map((occupant, seat) => drawSeat(client, occupant, seat)),
      ),
      h("p.faint", {}, "Play starts when the last seat is taken."),
    ),
    h("section.sheet.stacked", {}, h("h2", {}, "Invite friends"), invitation),
    h("div.sheet.wide", {}, drawTalk(client)),
  );
}

/**
 * @param {TableClient} client
 * @param {Sitter | null} occupant
 * @param {number} seat
 */
function drawSeat(client, occupant, seat) {
  const { view } = client;
  const [mine, hosting] = [seat === view.seat, view.seat !== null && view.seat === view.host];
  /** @type {(label: string, method: string, body?: unknown) => Tag} */
  const button = (label, method, body) => {
    const onclick = () => client.whileBusy(() => client.ask(method, `seats/${seat}`, body));
    return h(
      "button",
      { type: "button", onclick, "aria-label": `${label}, seat ${seat + 1}` },
      label,
    );
  };
  const about = [
    mine && "you",
    seat === view.master ? "game master" : seat === view.host && "host",
    client.game.roles[seat],
    occupant?.bot,
    client.view.learning.includes(seat) && "still learning this game",
    occupant?.invited && "invited",
  ];
  return h(
    "li",
    { class: { free: !occupant } },
    badge(seat),
    h(
      "span.who",
      {},
      h("bdi", {}, occupant?.name ?? "Open seat"),
      " ",
      h("span.faint", {}, about.filter(Boolean).join(", ")),
    ),
    !occupant && hosting && view.master === null && button("Add a bot", "PUT", { bot: "medium" }),
    occupant && (mine || hosting) && button(mine ? "Leave" : "Remove", "DELETE"),
  );
}
