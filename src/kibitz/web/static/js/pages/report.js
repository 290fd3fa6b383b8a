// A playtest report's controls, and its example games. The page holds every step, compressed.

import { byId, render } from "../dom.js";
import { addPictures } from "../pieces/card-pictures.js";
import { enhanceCardTable } from "../report/card-table.js";
import { allowEnlarging } from "../table/enlarging.js";
import { showReplayViewer } from "../table/replay-viewer.js";
import { seatPlaceholder } from "../words.js";

/** @type {{game: Game, examples: Record<string, {about: string, packed: string}>}} */
const { game, examples } = JSON.parse(byId("contents").textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (byId("example"));
addPictures(game.card_pictures ?? {});
allowEnlarging(game);

/**
 * @param {string} packed
 * @returns {Promise<{frames: Frame[], result: Result | null, bots: string[]}>}
 */
function unpack(packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {string} name */
async function watch(name) {
  const { frames, result, bots } = await unpack(examples[name].packed);
  const idle = { away: false, invited: false, online: true, since: 0 };
  const seats = bots.map((bot, seat) => ({ name: seatPlaceholder(seat), bot, ...idle }));
  render(byId("example-title"), examples[name].about);
  dialog.showModal();
  dialog.onclose = showReplayViewer(
    { game, seats, seat: null },
    { first: frames[0], fetchFrame: async (step) => frames[step], result },
  );
}

for (const button of document.querySelectorAll("[data-example]")) {
  button.addEventListener("click", () => watch(button.getAttribute("data-example") ?? ""));
}

/**
 * Where the browser forbids copying, the command is selected for the reader to copy.
 * @param {HTMLElement} button
 */
async function copyCommand(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(button.previousElementSibling ?? button);
    button.textContent = "Selected";
  }
}

for (const button of document.querySelectorAll("button")) {
  if (!button.dataset.copy) continue;
  button.hidden = false;
  button.addEventListener("click", () => copyCommand(button));
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}

for (const figure of document.querySelectorAll(".card-table")) enhanceCardTable(figure, game);
