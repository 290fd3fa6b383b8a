// After a game: the scores, a rematch, the replay, and a word for the designer.

import { h, submitted } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { nameLabel } from "../pieces/names.js";
import { badge } from "../pieces/seats.js";
import { closeDialog, showDialog } from "../shell/dialog.js";
import { keepSeat } from "../shell/held-seats.js";
import { toast } from "../shell/notices.js";
import { personAt, formatValue } from "../words.js";

/** @typedef {import("./client.js").TableClient} TableClient */

const STARS = ["Poor", "Weak", "Fair", "Good", "Excellent"];

/** @param {TableClient} client */
export function drawGameOver(client) {
  const { view, viewpoint, held } = client;
  const rematch = () =>
    client.whileBusy(async () => {
      const there = await client.ask("POST", "rematch");
      if (there.seat !== null) await keepSeat({ ...there, token: held?.token });
      location.assign(`/t/${there.id}`);
    });
  return [
    view.result && drawScores(viewpoint, view.result),
    h(
      "div.controls",
      {},
      held
        ? h(
            "button.primary",
            { type: "button", onclick: rematch },
            view.rematch ? "Join the rematch" : "Rematch",
          )
        : view.rematch && h("a.button", { href: `/t/${view.rematch}` }, "Watch the rematch"),
      held &&
        view.master === null &&
        h(
          "button",
          {
            type: "button",
            onclick: () => askForRating(client),
            "aria-label": view.rating ? null : "Rate the game",
          },
          icon("star"),
          view.rating ? `Rated ${view.rating.stars} of 5` : "Rate",
        ),
      view.scene &&
        !view.trouble &&
        view.master === null &&
        h("a.button", { href: `/t/${view.id}/replay` }, "Replay"),
      recordLink(view.id),
    ),
  ];
}

/** @param {string} id */
export const recordLink = (id) =>
  h(
    "a.button",
    { href: `/api/tables/${id}/record`, download: true, "aria-label": "Download record" },
    "Record",
  );

/**
 * Scores that only repeat who won are left out.
 * @param {Viewpoint} viewpoint
 * @param {Result} result
 */
function drawScores(viewpoint, { scores, winners }) {
  if (scores.every((score, seat) => score === Number(winners.includes(seat)))) return null;
  const ranked = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  return h(
    "ol.scores",
    { "aria-label": "Scores" },
    ranked.map((seat) =>
      h(
        "li",
        { class: { winner: winners.includes(seat) } },
        badge(seat),
        nameLabel(personAt(viewpoint, seat)),
        " ",
        winners.includes(seat) && icon("crown"),
        h("b", {}, formatValue(scores[seat])),
      ),
    ),
  );
}

/** @param {TableClient} client */
function askForRating(client) {
  const { drafts, view } = client;
  const begun = { ...view.rating, ...drafts.get("rating") };
  const onsubmit = submitted(async ({ stars, comment }) => {
    if (
      !(await client.whileBusy(() =>
        client.ask("PUT", "rating", { stars: Number(stars), comment }),
      ))
    )
      return;
    drafts.set("rating", {});
    closeDialog();
    toast("Thank you. Your rating is kept for the designer.");
  });
  const stars = STARS.map((word, index) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "stars",
        value: index + 1,
        required: true,
        checked: Number(begun.stars) === index + 1,
      }),
      icon("star"),
      h("span", {}, h("span.unseen", {}, `${index + 1} of 5: `), word),
    ),
  );
  showDialog(
    `Rate ${client.game.title}`,
    h(
      "form.stacked",
      { onsubmit, oninput: drafts.keeper("rating") },
      h("fieldset.stars", {}, h("legend", {}, "How was it?"), stars),
      h(
        "label.field",
        {},
        "A comment for its designer (optional)",
        h("textarea", { name: "comment", rows: 4, maxlength: 2000, value: begun.comment ?? "" }),
      ),
      h("p.faint", {}, "Whoever runs this server can read it. The other players can't."),
      h("button.primary", {}, "Send"),
    ),
  );
}
