// Which part of a board is in view. A board is shown whole, and can be panned and zoomed only if
// its cells are then too small to tap, or its names have no room.

import { render } from "../dom.js";
import { boxAround, PITCH } from "./geometry.js";
import { drawNames } from "./names.js";

/** @typedef {import("./geometry.js").Site} Site */

const [FINGER, MOUSE] = [30, 22]; // Cells that are fewer pixels apart are too small for each.
const LARGEST = 120; // pixels from one cell to the next
const DRAG = 8; // A press that moves so many pixels is not a tap.
const WHEEL = 0.01;

export class Camera {
  /** Pixels for each unit, or 0 while the whole board is shown. */
  #wanted = 0;
  #middle = { x: 0, y: 0 };
  /** The scale at which the whole board fits. */
  #whole = 1;
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {import("./drawing.js").Drawing | null} */
  #drawing = null;
  /** @type {{drawing: unknown, scale: number, isCrowded: boolean} | null} */
  #named = null;
  /** @type {Map<number, {x: number, y: number}>} */
  #pointers = new Map();
  #travelled = 0;
  #followed = "";
  #canZoom = false;
  #isZoomedByHand = false;

  get scale() {
    return Math.max(this.#wanted, this.#whole);
  }

  get isRoomy() {
    return Math.round(this.scale * PITCH) >= FINGER;
  }

  /**
   * Call this after each redraw.
   * @param {SVGSVGElement} svg
   * @param {import("./drawing.js").Drawing} drawing
   * @param {Site[]} action what to bring into view, unless it has been brought already
   */
  show(svg, drawing, action) {
    const { left, top, width, height } = drawing.geometry.box;
    if (!this.#drawing) this.#middle = { x: left + width / 2, y: top + height / 2 };
    if (svg !== this.#svg) this.#listenTo(svg);
    this.#drawing = drawing;
    this.#measure();
    const [wasZoomable, least] = [
      this.#canZoom,
      matchMedia("(any-pointer: coarse)").matches ? FINGER : MOUSE,
    ];
    // A board that has outgrown the screen stays large enough to tap, until I zoom it myself.
    if (drawing.part.board.grows && !this.#isZoomedByHand)
      this.#wanted = this.#whole * PITCH < least ? least / PITCH : 0;
    this.#apply();
    this.#canZoom =
      this.#whole * PITCH < least || this.#wanted > 0 || Boolean(this.#named?.isCrowded);
    if (wasZoomable !== this.#canZoom) {
      svg.closest(".board")?.toggleAttribute("data-zoomable", this.#canZoom);
      this.#measure(); // Its buttons may have taken some room.
    }
    const key = action.map(({ name }) => name).join();
    if (key !== this.#followed && !this.#pointers.size) this.reveal(action);
    else this.#apply();
    this.#followed = key;
  }

  /**
   * Pan as little as brings these into view.
   * @param {Site[]} sites
   */
  reveal(sites) {
    for (const group of sites.length && this.#wanted ? [sites, sites.slice(-1)] : []) {
      const { left, top, width, height } = boxAround(group, PITCH * 0.7, PITCH * 0.7);
      const [across, down] = this.#size.map((pixels) => pixels / this.scale / 2);
      this.#middle = {
        x: clamp(this.#middle.x, left + width - across, left + across),
        y: clamp(this.#middle.y, top + height - down, top + down),
      };
    }
    this.#apply();
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} [about] the point on the screen that stays still
   */
  zoom(factor, about) {
    const before = this.scale;
    this.#isZoomedByHand = true;
    const scale = clamp(before * factor, this.#whole, Math.max(LARGEST / PITCH, this.#whole));
    this.#wanted = scale > this.#whole * 1.001 ? scale : 0;
    const frame = this.#svg?.getBoundingClientRect();
    if (about && frame) {
      const shift = 1 / before - 1 / this.scale;
      this.#middle.x += (about.x - frame.left - frame.width / 2) * shift;
      this.#middle.y += (about.y - frame.top - frame.height / 2) * shift;
    }
    this.#apply();
  }

  /**
   * Zoom with a button or a key, which keeps these cells in view.
   * @param {number} factor
   * @param {Site[]} sites
   */
  step(factor, sites) {
    if (!this.#canZoom) return;
    const [site] = this.#wanted ? [] : sites.slice(-1);
    if (site) this.#middle = { x: site.x, y: site.y };
    this.zoom(factor);
  }

  get #size() {
    const frame = this.#svg?.parentElement;
    return [frame?.clientWidth || 1, frame?.clientHeight || 1];
  }

  #measure() {
    const [[width, height], box] = [this.#size, this.#drawing?.geometry.box];
    if (box) this.#whole = Math.min(width / box.width, height / box.height, LARGEST / PITCH);
    if (this.#wanted <= this.#whole) this.#wanted = 0;
  }

  #apply() {
    const [svg, drawing, { scale }] = [this.#svg, this.#drawing, this];
    if (!svg || !drawing) return;
    const { left, top, width, height } = drawing.geometry.box;
    const [across, down] = this.#size.map((pixels) => pixels / scale);
    const x = clamp(this.#middle.x, left + across / 2, left + width - across / 2);
    const y = clamp(this.#middle.y, top + down / 2, top + height - down / 2);
    this.#middle = { x, y };
    const view = [x - across / 2, y - down / 2, across, down].map((n) => n.toFixed(1)).join(" ");
    if (view !== svg.getAttribute("viewBox")) svg.setAttribute("viewBox", view);
    svg.closest(".board")?.toggleAttribute("data-zoomed", this.#wanted > 0);
    const [named, layer] = [this.#named, svg.querySelector(".names")];
    const isStale = named?.drawing !== drawing || Math.abs(named.scale / scale - 1) > 0.04;
    if (!isStale || !layer) return;
    const { tags, isCrowded } = drawNames(drawing, scale);
    render(layer, tags);
    this.#named = { drawing, scale, isCrowded };
  }

  /** @param {SVGSVGElement} svg */
  #listenTo(svg) {
    [this.#svg, this.#named, this.#canZoom] = [svg, null, false];
    svg.onpointerdown = ({ pointerId, isPrimary, button, clientX: x, clientY: y }) => {
      if (isPrimary) this.#pointers.clear();
      if (isPrimary) this.#travelled = 0;
      if (this.#canZoom && !button) this.#pointers.set(pointerId, { x, y });
    };
    svg.onpointermove = (event) => this.#drag(event);
    svg.onpointerup =
      svg.onpointercancel =
      svg.onpointerleave =
        ({ pointerId }) => this.#pointers.delete(pointerId);
    // The end of a drag is not a press on the cell where it ends.
    svg.addEventListener(
      "click",
      (event) => {
        if (this.#travelled > DRAG) event.stopPropagation();
        this.#travelled = 0;
      },
      true,
    );
    svg.addEventListener(
      "wheel",
      (event) => {
        if (!this.#canZoom || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        const factor = Math.exp(-clamp(event.deltaY, -30, 30) * WHEEL);
        this.zoom(factor, { x: event.clientX, y: event.clientY });
      },
      { passive: false },
    );
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, clientX: x, clientY: y }) {
    const from = this.#pointers.get(pointerId);
    if (!from) return;
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    const distance = Math.hypot(x - from.x, y - from.y);
    if (!other && this.#travelled <= DRAG && (distance <= DRAG || !this.#wanted)) return;
    this.#travelled = Infinity;
    this.#pointers.set(pointerId, { x, y });
    if (!other) {
      this.#middle.x -= (x - from.x) / this.scale;
      this.#middle.y -= (y - from.y) / this.scale;
      return this.#apply();
    }
    // One finger moves at a time, so the board is scaled about the other, and follows them both.
    const [before, after] = [from, { x, y }].map((at) =>
      Math.hypot(at.x - other.x, at.y - other.y),
    );
    const between = { x: (x + other.x) / 2, y: (y + other.y) / 2 };
    this.#middle.x -= (x - from.x) / 2 / this.scale;
    this.#middle.y -= (y - from.y) / 2 / this.scale;
    if (before && after) this.zoom(after / before, between);
  }
}

/**
 * If the bounds are the wrong way round, this gives the point halfway between them.
 * @type {(value: number, low: number, high: number) => number}
 */
const clamp = (value, low, high) =>
  low > high ? (low + high) / 2 : Math.min(Math.max(value, low), high);
