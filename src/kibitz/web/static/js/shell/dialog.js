// The page's one dialog. The browser's own element traps focus, and closes on Escape.

import { byId, h, render } from "../dom.js";
import { iconButton } from "../pieces/icons.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
const sheet = dialog.appendChild(document.createElement("div"));
dialog.onclick = (event) => void (event.target === dialog && dialog.close());
dialog.onclose = () => {
  if (dialog.open) return; // Another dialog has opened since.
  document.body.append(byId("toast"));
  render(sheet); // It is emptied, since it may have shown a seat's link.
};

export const closeDialog = () => dialog.close();

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function showDialog(title, ...content) {
  dialog.close();
  render(sheet);
  render(
    sheet,
    h(
      "div.dialog-head",
      {},
      h("h2", { id: "dialog-title" }, title),
      iconButton("close", "Close", { onclick: closeDialog }),
    ),
    h("div.dialog-body", { tabindex: 0, role: "group", "aria-label": title }, content),
  );
  dialog.classList.toggle("reading", Boolean(sheet.querySelector(".prose")));
  dialog.showModal();
}
