// Measures the table's page. Each function gives a list of faults, in words.

(() => {
  const all = (selector, root = document) =>
    [...root.querySelectorAll(selector)].filter((element) => element.getBoundingClientRect().width);
  const describe = (element) =>
    `${element.className || element.tagName} "${element.textContent.slice(0, 40)}"`;
  const box = (element) => element.getBoundingClientRect();
  const isInside = (a, b) =>
    a.left > b.left - 1.5 &&
    a.right < b.right + 1.5 &&
    a.top > b.top - 1.5 &&
    a.bottom < b.bottom + 1.5;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5;

  const PIECES = `.goal, .panel, .panel-head, .figure, .status, .captioned, .caption, .paper, .nation,
    .space, .full-name, .short-name, .space :is(.die, .mark, .worth, .token, .badge), .slot, text.arrow,
    #prompt, .action-bar :is(button, a, input), .description, .guide, .scores li, .scores b`;
  const FRAMES = ".panel, .space, .pane, .scores li, .action-bar";

  function layoutFaults(within = ".play-area") {
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const [faults, pieces] = [[], all(`${within} :is(${PIECES})`)];
    const boxes = pieces.map(box);
    pieces.forEach((piece, at) => {
      const frame = piece.parentElement.closest(FRAMES);
      if (!isInside(box(piece), screen)) faults.push(`${describe(piece)} is off the screen`);
      else if (!isInside(box(piece), box(frame)))
        faults.push(`${describe(piece)} sticks out of ${describe(frame)}`);
      pieces.forEach((other, next) => {
        if (next > at && overlap(boxes[at], boxes[next]) && !piece.contains(other))
          faults.push(`${describe(piece)} overlaps ${describe(other)}`);
      });
    });
    for (const text of all(
      ".play-area :is(.person, .full-name, .short-name, .move, .description, .nation, .caption)",
    ))
      if (text.scrollWidth > text.clientWidth + 1 || text.scrollHeight > text.clientHeight + 2)
        faults.push(`${describe(text)} is cut`);
    for (const score of all(".scores b"))
      if (box(score).height > 2 * parseFloat(getComputedStyle(score).fontSize))
        faults.push(`${describe(score)} is broken`);
    const lines = all(".scene .card.custom :is(span:not(.traits), small, strong)");
    for (const line of lines.flatMap(({ childNodes }) => [...childNodes]))
      for (const { 0: word, index } of line.nodeValue?.matchAll(/[\p{L}']+/gu) ?? []) {
        const range = new Range();
        range.setStart(line, index);
        range.setEnd(line, index + word.length);
        if (range.getClientRects().length > 1) faults.push(`the word ${word} is broken`);
      }
    const shown = new Map();
    for (const name of all(".play-area bdi[title]")) {
      const letters = name.dataset.short ?? name.textContent;
      if ((shown.get(letters) ?? name.title) !== name.title)
        faults.push(`two players look like ${letters}`);
      shown.set(letters, name.title);
    }
    return faults;
  }

  /** Tap each thing once, as a finger does. That selects it, or goes on to its next part. */
  function tapFaults(check) {
    const STILL = ".scene :is(.panel, .space, .slot, .nation, .captioned), .action-bar";
    const places = () => JSON.stringify(all(STILL).map(box));
    const targets = () =>
      all(
        ".scene :is(button, .slot):not(.goal, .unfold, .hidden, .plain, button *), .move, .amount .round",
      );
    const buttons = () => all(".action-bar :is(.move, .tool)");
    const [before, faults] = [places(), []];
    let marked = 0; // The whole table is measured again for the first moves that put marks on it.
    const tap = (thing) => {
      const [name, labels, where] = [
        describe(thing),
        buttons().map(describe).join(),
        JSON.stringify(buttons().map(box)),
      ];
      thing.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
      thing.click();
      const sameButtons = labels === buttons().map(describe).join();
      if (places() !== before) faults.push(`a tap on ${name} moves the table`);
      if (sameButtons && where !== JSON.stringify(buttons().map(box)))
        faults.push(`a tap on ${name} moves the buttons`);
      const bar = document.querySelector(".action-bar");
      if (bar.scrollHeight > bar.clientHeight + 1)
        faults.push(`a tap on ${name} overfills the bar`);
      if (check)
        faults.push(
          ...layoutFaults(
            all(".scene .mark").length && marked++ < 2 ? ".play-area" : ".action-bar",
          ),
        );
    };
    for (let at = 0; at < targets().length; at++) {
      const thing = targets()[at];
      if (thing.matches(".chosen")) continue; // A second tap would make the move.
      tap(thing);
      if (all(".cancel").length) {
        tap(all(".play-area .playable")[0]);
        all(".cancel")[0].click();
      }
    }
    all(".cloth")[0].click();
    return [...new Set(faults)];
  }

  Object.assign(window, { layoutFaults, tapFaults });
})();
