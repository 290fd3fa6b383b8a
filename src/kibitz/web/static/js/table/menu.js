// The table's part of the menu.

import { h } from "../dom.js";
import { closeDialog, showDialog } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { sharedLink } from "../shell/sharing.js";
import { canEnlarge, enlargeCards } from "./enlarging.js";

/** @param {import("./client.js").TableClient} client */
export function tableMenu(client) {
  const { view, held, me } = client;
  /** @type {(label: string, work: () => Promise<unknown>) => Tag} */
  const item = (label, work) =>
    h("button", { type: "button", onclick: () => attempt(work) }, label);
  /** @type {(title: string, about: string, fragment?: string) => Tag} */
  const sharing = (title, about, fragment = "") =>
    item(title, async () =>
      showDialog(title, h("p", {}, about), await sharedLink(`/t/${view.id}${fragment}`, "Link")),
    );
  const secret =
    "Whoever has this link can see your cards and make your moves. Keep it to yourself.";
  // With nobody else at the table, the game would only wait.
  const othersAreHere = view.seats.some((one) => one && one !== me && !one.bot && !one.away);
  const leave = async () => {
    await client.ask("PUT", "stand-in");
    closeDialog();
  };
  return h(
    "div.stacked",
    {},
    canEnlarge() && item("Enlarge the cards", async () => (closeDialog(), enlargeCards())),
    sharing("Share this table", "Anyone with this link can watch, or take a seat that is open."),
    // A browser never sends what follows the #, so the token reaches no log.
    held && sharing("Play on another device", secret, `#seat=${held.token}`),
    view.status === "playing" &&
      view.master === null &&
      me &&
      !me.away &&
      othersAreHere &&
      item("Let a bot play for me", leave),
    h("a.button", { href: "/" }, "Games, and my tables"),
  );
}
