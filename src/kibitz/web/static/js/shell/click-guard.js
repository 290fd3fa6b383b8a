// When the buttons change under a finger, a double click or a late tap must not land on a new one.

const DELAY = 400; // milliseconds
let [timer, last] = [0, ""];

/**
 * Have the page's buttons ignore presses for a moment whenever what they stand for has changed.
 * @param {string} meaning
 */
export function guardClicks(meaning) {
  if (last && meaning !== last) {
    document.body.classList.add("ignoring-clicks");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.remove("ignoring-clicks"), DELAY);
  }
  last = meaning;
}

addEventListener(
  "keydown",
  (event) => {
    const pressed =
      ["Enter", " "].includes(event.key) && document.querySelector("main button:focus");
    if (pressed && (event.repeat || document.body.matches(".ignoring-clicks")))
      event.preventDefault();
  },
  true,
);
