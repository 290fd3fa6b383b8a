// What has been typed into a form and not yet sent. It outlasts a redraw, a closed form and a reload.

import { storeDraft, storedDraft } from "../storage.js";

/** @typedef {Record<string, string>} Fields */

export class FormDrafts {
  /** @type {Map<string, Fields>} Each tab keeps its own, so that another tab can't change one under it. */
  #forms = new Map();

  /** @param {import("../storage.js").HeldSeat | undefined} held */
  constructor(held) {
    this.held = held;
  }

  /** @param {string} form */
  get(form) {
    const fields = this.#forms.get(form) ?? (this.held && storedDraft(this.held, form)) ?? {};
    this.#forms.set(form, fields);
    return fields;
  }

  /**
   * A form's fields are always kept together, so that text is never parted from its audience.
   * @param {string} form
   * @param {Fields} fields
   */
  set(form, fields) {
    this.#forms.set(form, fields);
    if (this.held) storeDraft(this.held, form, fields);
  }

  /**
   * An `oninput` handler for a form.
   * @param {string} form
   * @param {() => void} redraw
   */
  keeper(form, redraw = () => {}) {
    return (/** @type {Event} */ event) => {
      const data = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
      this.set(form, /** @type {Fields} */ (Object.fromEntries(data)));
      redraw();
    };
  }
}
