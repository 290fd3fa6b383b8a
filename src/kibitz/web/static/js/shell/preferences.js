// A person's preferences, as a form.

import { changed, h } from "../dom.js";
import { setPreferences, preferences } from "../storage.js";
import { chime, toast } from "./notices.js";
import { canNotify, enableNotifications } from "./notifications.js";

export function applyTheme() {
  document.documentElement.dataset.theme = preferences().theme;
}

/** @param {() => void} redraw */
export function preferencesForm(redraw) {
  const now = preferences();
  /**
   * @param {"sound" | "notify" | "hold" | "typing"} name
   * @param {string} label
   * @param {() => unknown} [turnOn] gives false if it can't be
   */
  const toggle = (name, label, turnOn) => {
    const onchange = changed(async (input) => {
      if (input.checked && (await turnOn?.()) === false) input.checked = false;
      setPreferences({ [name]: input.checked });
      redraw();
    });
    return h(
      "label.check",
      {},
      h("input", { type: "checkbox", checked: now[name], onchange }),
      label,
    );
  };
  const themes = Object.entries({ auto: "Like my device", light: "Light", dark: "Dark" });
  const onchange = changed(({ value }) => {
    setPreferences({ theme: value });
    applyTheme();
  });
  return h(
    "div.stacked",
    {},
    h(
      "label.field",
      {},
      "Theme",
      h(
        "select",
        { value: now.theme, onchange },
        themes.map(([value, label]) => h("option", { value }, label)),
      ),
    ),
    canNotify && toggle("notify", "Notify me of my move while Kibitz is open", turnOnNotifications),
    toggle("sound", "Chime when it is my move", chime),
    toggle("hold", "Keep each reveal up until I go on, if there is no clock"),
    toggle("typing", "Show a box for typing moves"),
  );
}

async function turnOnNotifications() {
  if (await enableNotifications()) return true;
  toast("Your browser has blocked notifications here. You can allow them in its site settings.");
  return false;
}
