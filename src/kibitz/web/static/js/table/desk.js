// The controls at a desk: a player's orders, and the game master's. Each form sends one command.

import { h, submitted } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { duration, listed } from "../words.js";

/** @typedef {import("./client.js").TableClient} TableClient */

/** @typedef {(fields: Record<string, string>) => string} Command */

const FEW_NAMES = 3; // More players than this are counted, and their panels show who they are.
const DEADLINES = [300, 900, 3600, 21_600, 86_400, 259_200, 604_800];

/** @param {TableClient} client */
export function drawDesk(client) {
  const { view } = client;
  return view.seat === view.master ? drawMasterControls(client) : drawOrdersForm(client);
}

/**
 * A player's form for orders. It stays while the turn is closed, so no draft is lost.
 * @param {TableClient} client
 */
function drawOrdersForm(client) {
  const { drafts, redraw } = client;
  const { writing, sealed_move } = client.view;
  const onsubmit = submitted(async ({ orders }) => {
    if (await client.play(orders)) drafts.set("orders", {});
    redraw();
  });
  const label = sealed_move ? "Add to your orders" : "Your orders";
  return h(
    "form.controls.orders",
    { onsubmit, oninput: drafts.keeper("orders", redraw) },
    h("textarea", {
      name: "orders",
      value: drafts.get("orders").orders ?? "",
      rows: 2,
      required: true,
      maxlength: 4000,
      "aria-label": label,
      placeholder: label,
    }),
    h("button.primary", { disabled: !writing }, "Send in secret"),
    sealed_move &&
      h("button", { type: "button", onclick: () => client.takeBack() }, "Take back the last"),
  );
}

/** @param {TableClient} client */
function drawMasterControls(client) {
  const { view } = client;
  const players = view.seats
    .slice(0, view.players)
    .map((sitter, seat) => [`${seat + 1}`, sitter?.name ?? ""]);
  /** @type {Tag | undefined} */
  let openForm;
  /** @type {(label: string, action: string, command: Command, ...fields: Tag[]) => Tag} */
  const form = (label, action, command, ...fields) => {
    const isOpen = client.deskForm === label;
    if (isOpen) openForm = drawForm(client, action, command, fields);
    const onclick = () => showForm(client, label);
    const draftMark = client.drafts.get(label).text && h("span.faint", {}, "draft");
    const props = { key: label, type: "button", "data-form": label, "aria-expanded": isOpen };
    return h("button", { ...props, onclick }, label, draftMark && " ", draftMark);
  };
  const secretly = (/** @type {string | undefined} */ checked) => (checked ? "secret " : "");
  const deadlines = [
    ...DEADLINES.map((seconds) => [`${seconds}s`, duration(seconds)]),
    ["off", "No deadline"],
  ];
  const open = view.writing === "close";
  const missing = players.filter((_, seat) => view.to_act.includes(seat)).map(([, name]) => name);
  const turnButton = (/** @type {string} */ label) =>
    h(
      "button.primary",
      { key: label, type: "button", onclick: () => client.play(view.writing) },
      label,
    );
  const whom = missing.length > FEW_NAMES ? `${missing.length} players` : listed(missing);
  // Closing and opening a turn are at opposite ends, so that a repeated tap can't do both.
  const buttons = h(
    "div.controls.console",
    {},
    open &&
      (missing.length
        ? form(
            "Close the turn",
            "Close it anyway",
            () => "close",
            consent(`Go on with no orders from ${whom}. This can't be undone.`),
          )
        : turnButton("Close the turn")),
    open &&
      form(
        "Deadline",
        "Set it",
        ({ after }) => `deadline ${after}`,
        selectField("Close this turn in", "after", deadlines),
      ),
    form("Bulletin", "Publish", ({ text }) => `bulletin ${text}`, textField("For everyone")),
    form(
      "Report",
      "Send",
      ({ who, text }) => `report ${who}: ${text}`,
      textField("For one player alone"),
      selectField("To", "who", players),
    ),
    form(
      "Counter",
      "Change it",
      ({ sight, how, who, name, amount }) =>
        how === "drop" ? `drop ${who} ${name}` : `${sight} ${how} ${who} ${name} ${amount}`,
      selectField("Whose", "who", [
        ...players,
        ["all", "Every player's"],
        ["world", "The world's"],
      ]),
      field("Name", h("input", { name: "name", required: true, maxlength: 40, list: "counters" })),
      h(
        "datalist",
        { id: "counters" },
        counterNames(view.scene ?? []).map((value) => h("option", { value })),
      ),
      selectField("Change", "how", [
        ["add", "Add"],
        ["set", "Set to"],
        ["drop", "Remove the counter"],
      ]),
      ...(client.drafts.get("Counter").how === "drop" ? [] : amountFields()),
    ),
    form(
      "Dice",
      "Roll",
      ({ dice, secret }) => `${secretly(secret)}roll ${dice}`,
      field(
        "Which dice, such as d20 or 2d6+1",
        h("input", { name: "dice", required: true, value: "2d6" }),
      ),
      checkbox("secret", "Only I see the roll"),
    ),
    form(
      "End the game",
      "Declare the result",
      (given) =>
        `end ${
          players
            .map(([number]) => number)
            .filter((number) => given[number])
            .join(", ") || "nobody"
        }: ${given.reason}`,
      h(
        "fieldset.stacked",
        {},
        h("legend", {}, "Who won? Tick none if nobody did."),
        players.map(([number, name]) => checkbox(number, name)),
      ),
      field("How it ended (optional)", h("input", { name: "reason", maxlength: 500 })),
      consent("End it for everyone. This can't be undone."),
    ),
    !open && turnButton("Open the next turn"),
  );
  if (!openForm) client.deskForm = ""; // A form whose button has gone must not come back by itself.
  return [buttons, openForm];
}

/**
 * @param {TableClient} client
 * @param {string} label empty, to close the one that is open
 */
function showForm(client, label) {
  const next = label
    ? ".desk-form :is(textarea, input, select)"
    : `[data-form="${client.deskForm}"]`;
  client.deskForm = label;
  client.redraw();
  /** @type {HTMLElement | null} */ (document.querySelector(next))?.focus();
}

/**
 * The game master's open form. It covers nothing, so the orders can be read while writing.
 * @param {TableClient} client
 * @param {string} action
 * @param {Command} command
 * @param {Tag[]} fields
 */
function drawForm(client, action, command, fields) {
  const { deskForm: label, drafts, redraw } = client;
  const close = () => showForm(client, "");
  const onsubmit = submitted(async (given) => {
    if (!(await client.play(command(given)))) return;
    drafts.set(label, {});
    if (client.deskForm === label) close();
  });
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && close();
  return h(
    "dialog.desk-form",
    { key: label, open: true, "aria-label": label, onkeydown },
    h(
      "form",
      { onsubmit, oninput: drafts.keeper(label, redraw) },
      fields.map((one) => withDraft(one, drafts.get(label))),
      h(
        "div.joined",
        {},
        h("button.primary", {}, action),
        iconButton("close", "Close", { onclick: close }),
      ),
    ),
  );
}

/**
 * @param {Tag} tag
 * @param {Record<string, string>} draft
 * @returns {Tag}
 */
function withDraft(tag, draft) {
  const { name, type } = tag.props;
  const kept =
    type === "checkbox" ? { checked: name in draft } : name in draft && { value: draft[name] };
  const children = tag.children.map((one) =>
    typeof one === "string" ? one : withDraft(one, draft),
  );
  return { ...tag, props: { ...tag.props, ...kept }, children };
}

const amountFields = () => [
  field("Amount", h("input", { name: "amount", type: "number", required: true, value: 1 })),
  selectField("Seen by", "sight", [
    ["", "As before, or everyone if it is new"],
    ["public", "Everyone"],
    ["secret", "Its owner and me"],
  ]),
];

/**
 * @param {Part[]} parts
 * @returns {string[]}
 */
function counterNames(parts) {
  const all = parts.flatMap((part) => (part.kind === "panel" ? part.parts : [part]));
  const names = all.flatMap((part) =>
    part.kind === "counter" && typeof part.value === "number" ? part.label : [],
  );
  return [...new Set(names.map((name) => name.replace(/ \(secret\)$/, "")))];
}

/** @type {(label: string, control: Tag) => Tag} */
const field = (label, control) => h("label.field", {}, label, control);

/** @param {string} label */
const textField = (label) =>
  field(label, h("textarea", { name: "text", rows: 3, required: true, maxlength: 4000 }));

/** @type {(label: string, name: string, choices: string[][]) => Tag} */
const selectField = (label, name, choices) =>
  field(
    label,
    h(
      "select",
      { name },
      choices.map(([value, text]) => h("option", { key: value, value }, text)),
    ),
  );

/** @type {(name: string, label: string) => Tag} */
const checkbox = (name, label) =>
  h("label.check", {}, h("input", { type: "checkbox", name }), label);

/**
 * A box that must be ticked before its form is sent, so that taps on one spot can't send it.
 * It has no name, so that no draft keeps the tick.
 * @param {string} label
 */
const consent = (label) =>
  h("label.check.consent", {}, h("input", { type: "checkbox", required: true }), label);
