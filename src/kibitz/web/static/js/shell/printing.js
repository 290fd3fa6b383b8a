// The dialog that offers a game's printable files.

import { byId, changed, h, render, select } from "../dom.js";
import { request } from "../api.js";
import { showDialog } from "./dialog.js";

/** @typedef {{name: string, save_as: string, url: string, bytes: number}} PrintedFile */

const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];
const BACKS = [
  ["none", "None"],
  ["long-edge", "Two-sided, flipped on the long edge"],
  ["short-edge", "Two-sided, flipped on the short edge"],
];

/** @param {Game} game */
export function showPrinting(game) {
  const usesLetter = /-(US|CA|MX|PH)$/.test(navigator.language);
  const body = { paper: usesLetter ? "letter" : "a4", backs: "none", low_ink: false };
  const choose = (/** @type {Partial<typeof body>} */ choice) => {
    Object.assign(body, choice);
    fetchFiles();
  };
  const paper = { onchange: changed(({ value }) => choose({ paper: value })), value: body.paper };
  const backs = { onchange: changed(({ value }) => choose({ backs: value })) };
  const lowInk = { onchange: changed(({ checked }) => choose({ low_ink: checked })) };
  showDialog(
    `${game.title}: print and play`,
    h(
      "div.stacked",
      {},
      h("label.field", {}, "Paper", select(paper, PAPERS)),
      Object.keys(game.cards).length > 0 &&
        h("label.field", {}, "Card backs", select(backs, BACKS)),
      h("label.check", {}, h("input", { type: "checkbox", ...lowInk }), "Use less ink"),
      h("div.stacked", { id: "printed-files", "aria-live": "polite" }),
    ),
  );
  const place = byId("printed-files");
  let latest = 0;

  async function fetchFiles() {
    const turn = ++latest;
    const isWanted = () => turn === latest && place.isConnected;
    const path = `/client/games/${encodeURIComponent(game.name)}/prints`;
    render(place, h("p.faint", {}, "Making the files…"));
    try {
      /** @type {PrintedFile[] | null} */
      let files = null;
      while (!files && isWanted()) ({ files } = await request("POST", path, { body }));
      if (files && isWanted()) render(place, drawFiles(files));
    } catch (error) {
      if (isWanted()) render(place, drawFailure(/** @type {Error} */ (error), fetchFiles));
    }
  }
  fetchFiles();
}

/** @param {PrintedFile[]} files */
const drawFiles = (files) => [
  files.map(({ name, save_as, url, bytes }) =>
    h("a.button", { key: url, href: url, download: save_as }, `${name} (${formatSize(bytes)})`),
  ),
  h("p.faint", {}, "Print them at actual size, and not scaled to fit the page."),
];

/** @type {(error: Error, onclick: () => void) => Content} */
const drawFailure = (error, onclick) => [
  h(
    "div",
    { role: "alert" },
    h("h3", {}, "The files can't be made"),
    error.message.split("\n").map((line) => h("p", {}, line)),
  ),
  h("button", { type: "button", onclick }, "Try again"),
];

/** @param {number} bytes */
const formatSize = (bytes) =>
  bytes < 999_000 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
