// Describing a page, and patching it in place so that focus, scrolling and typing survive.
// Strings only ever become text nodes: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked", "selected"];

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * An element, such as `h("p.note", {}, "Hello")`. A `key` keeps its identity among its siblings.
 * @param {string} selector
 * @param {Record<string, any>} props
 * @param {Content[]} children
 * @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  for (const [extra, on] of Object.entries(props.class ?? {})) if (on) classes.push(extra);
  const all = { key: selector, ...props, class: classes.join(" ") || null };
  return { name, props: all, children: flattened(children) };
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
export function render(parent, ...content) {
  patchChildren(parent, flattened(content));
}

/**
 * @param {Record<string, unknown>} props
 * @param {string[][]} choices each a value and its label
 */
export const select = (props, choices) =>
  h(
    "select",
    props,
    choices.map(([value, label]) => h("option", { value }, label)),
  );

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A handler for a form, which is given its fields.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} handle
 */
export const submitted = (handle) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  handle(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))), form);
};

/**
 * A handler for an input or a select, which is given the element.
 * @param {(input: HTMLInputElement) => unknown} handle
 */
export const changed = (handle) => (/** @type {Event} */ event) =>
  handle(/** @type {HTMLInputElement} */ (event.target));

/**
 * @param {Content} content
 * @returns {(Tag | string)[]}
 */
function flattened(content) {
  if (Array.isArray(content)) return content.flatMap(flattened);
  if (typeof content === "number") return [String(content)];
  return content && content !== true ? [content] : [];
}

/**
 * @param {Element} parent
 * @param {(Tag | string)[]} children
 */
function patchChildren(parent, children) {
  const identity = (/** @type {Tag | string | undefined} */ child) =>
    typeof child === "object" ? `${child.name} ${child.props.key}` : "";
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const key = identity(drawn.get(node));
    if (!spare.get(key)?.push(node)) spare.set(key, [node]);
  }
  const nodes = children.map(
    (child) => spare.get(identity(child))?.shift() ?? blank(parent, child),
  );
  for (const node of [...spare.values()].flat()) node.remove();
  let place = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
    const child = children[index];
    if (typeof child === "object") patch(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/**
 * @param {Element} parent
 * @param {Tag | string} child
 */
function blank(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  const drawing = child.name === "svg" || parent.namespaceURI === SVG;
  return drawing ? document.createElementNS(SVG, child.name) : document.createElement(child.name);
}

/**
 * @param {HTMLElement} element
 * @param {Tag} tag
 */
function patch(element, tag) {
  const before = drawn.get(element);
  if (before === tag) return;
  drawn.set(element, tag);
  patchChildren(element, tag.children);
  const old = before?.props ?? {};
  for (const name of Object.keys({ ...old, ...tag.props })) {
    const value = tag.props[name];
    if (name === "key" || value === old[name]) continue;
    if (name === "style") {
      for (const rule of Object.keys({ ...old.style, ...value })) {
        element.style.setProperty(rule, value?.[rule] ?? null);
      }
    } else if (name.startsWith("on") || LIVE_PROPERTIES.includes(name)) {
      // Setting a box to what it already holds would break off a word that is being composed.
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
    } else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
}
