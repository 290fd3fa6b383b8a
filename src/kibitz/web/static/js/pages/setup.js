// /new/GAME: choosing the players and the options for a table.

import { byId, changed, h, render, select, submitted } from "../dom.js";
import { setPreferences, preferences } from "../storage.js";
import { badge } from "../pieces/seats.js";
import { fetchGames, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { keepSeat } from "../shell/held-seats.js";
import { attempt, showInTab } from "../shell/notices.js";
import { optionLabel, rulesButton } from "../shell/rules.js";
import { clockTerms } from "../table/clocks.js";
import { nameField } from "../table/lobby.js";
import { duration, formatValue } from "../words.js";
import { showFailure } from "./failure.js";

const OCCUPANTS = { "": "A friend", easy: "Easy bot", medium: "Medium bot", strong: "Strong bot" };
const CLOCKS = [20, 60, 300, 3600, 86_400, 259_200];
const REACTION_TIMES = [4, 6, 12, 30, 300, 3600, 28_800];
const PACES = { 1.8: "Relaxed", 1.0: "Normal", 0.5: "Brisk" };
export const GUEST = "Guest";
let opening = false;

/**
 * Open a table, sit down at it, and go there. A second press meanwhile does nothing.
 * @param {Record<string, unknown>} settings
 * @param {string} name
 */
export async function openTable(settings, name) {
  if (opening) return;
  opening = true;
  try {
    const seat = await request("POST", "/client/tables", { body: { ...settings, name } });
    await keepSeat(seat);
    if (name !== GUEST) setPreferences({ name });
    location.assign(`/t/${seat.id}`);
  } finally {
    opening = false;
  }
}

/** @param {string} name */
export async function showSetup(name) {
  const game = (await fetchGames()).find((game) => game.name === name);
  if (!game) return showFailure("There is no such game here.");
  const knownName = preferences().name;
  let [players, clock] = [game.typical, 0];

  const onsubmit = submitted(async (fields) => {
    const options = game.options.map((option) => {
      const value = fields[`option ${option.name}`];
      return [option.name, typeof option.default === "boolean" ? Boolean(value) : value];
    });
    const bots = game.by_hand
      ? null
      : Array.from({ length: players }, (_, seat) => fields[`seat ${seat}`] || null);
    const settings = {
      clock: Number(fields.clock) || null,
      pace: Number(fields.pace ?? 0),
      reaction_time: Number(fields.reaction_time) || null,
      hints: Boolean(fields.hints),
    };
    const body = { game: game.name, players, bots, options: Object.fromEntries(options) };
    await attempt(() => openTable({ ...body, ...settings }, fields.name));
  });

  const draw = () => {
    const onchange = changed(({ value }) => {
      players = Number(value);
      draw();
    });
    const counts = game.players.map((count) =>
      h(
        "label",
        {},
        h("input", {
          type: "radio",
          name: "players",
          value: count,
          checked: count === players,
          onchange,
        }),
        h("span", {}, count),
      ),
    );
    const seats = Array.from({ length: players }, (_, seat) =>
      h(
        "li",
        {},
        badge(seat),
        seat
          ? select(
              { name: `seat ${seat}`, "aria-label": `Seat ${seat + 1}` },
              Object.entries(OCCUPANTS),
            )
          : h("span.who", {}, "You"),
      ),
    );
    const clocks = [
      ["", "No clock"],
      ...CLOCKS.map((seconds) => [String(seconds), `${duration(seconds)} a move`]),
    ];
    const clockProps = {
      name: "clock",
      "aria-describedby": "clock-terms",
      onchange: changed(({ value }) => {
        clock = Number(value);
        draw();
      }),
    };
    const paces = Object.entries(PACES).sort(([a], [b]) => Number(b) - Number(a));
    render(
      byId("page"),
      h(
        "form.page.setup",
        { onsubmit },
        h(
          "section.sheet.stacked",
          {},
          h("h2", {}, "Players"),
          nameField(knownName),
          h(
            "fieldset.counts",
            {},
            h("legend", {}, game.by_hand ? "How many play, with you as game master" : "How many"),
            counts,
          ),
          !game.by_hand && h("ol.seats", {}, seats),
          h("label.field", {}, "Move clock", select(clockProps, clocks)),
          h("p.faint.beneath", { id: "clock-terms" }, clockTerms(game, clock)),
          game.verbs.some(({ name, built_in }) => built_in && name === "pass") &&
            h(
              "label.field",
              {},
              "Time to react",
              select({ name: "reaction_time" }, [
                ["", "To suit the clock"],
                ...REACTION_TIMES.map((seconds) => [String(seconds), duration(seconds)]),
              ]),
            ),
          !game.by_hand &&
            h(
              "label.field",
              {},
              "Pace of bots and reveals",
              select({ name: "pace", value: "1" }, paces),
            ),
          !game.by_hand &&
            h(
              "label.check",
              {},
              h("input", { type: "checkbox", name: "hints", checked: true }),
              "Allow hints",
            ),
        ),
        game.options.length > 0 &&
          h("section.sheet.stacked", {}, h("h2", {}, "Options"), game.options.map(optionField)),
        h("div.wide.finish", {}, h("button.primary.large", {}, "Open the table")),
      ),
    );
  };
  drawBar({ title: game.title, buttons: rulesButton(game) });
  showInTab(`${game.title}: new table · Kibitz`, false);
  draw();
}

/** @param {GameOption} option */
function optionField(option) {
  const id = `option-${option.name}`;
  const props = { id, name: `option ${option.name}`, "aria-describedby": `${id}-about` };
  const [min, max] = option.between ?? [];
  const range = option.between && ` From ${option.between.map(formatValue).join(" to ")}.`;
  let control = h("input", { ...props, type: "checkbox", checked: option.default });
  if (option.between)
    control = h("input", {
      ...props,
      type: "number",
      min,
      max,
      required: true,
      value: option.default,
    });
  if (option.choices)
    control = select(
      { ...props, value: String(option.default) },
      option.choices.map((word) => [word, word]),
    );
  return h(
    "div.option",
    {},
    h("label", { for: id }, optionLabel(option)),
    control,
    h("p.faint", { id: `${id}-about` }, option.about, range),
  );
}
