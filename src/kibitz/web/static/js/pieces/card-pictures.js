// The pictures on cards. All of them are loaded at once, so no request says which cards are in view.

import { h } from "../dom.js";

/** @type {Map<string, string>} Each is a data URL, by the name of its file. */
const pictures = new Map();

/**
 * Keep these pictures, and put them into the cards that are already drawn.
 * @param {Record<string, string>} urls
 */
export function addPictures(urls) {
  for (const [name, url] of Object.entries(urls)) pictures.set(name, url);
  for (const image of document.querySelectorAll("[data-picture]:not([href])")) {
    const url = pictures.get(image.getAttribute("data-picture") ?? "");
    if (url) image.setAttribute("href", url);
  }
}

/**
 * An SVG image, which stays empty until its picture has arrived.
 * @param {string} name
 * @param {Record<string, number | string>} box
 * @param {boolean} covers
 */
export const drawPicture = (name, box, covers) =>
  h("image", {
    ...box,
    key: name,
    "data-picture": name,
    preserveAspectRatio: covers ? "xMidYMid slice" : null,
    href: pictures.get(name),
  });

/** A drawing that was made before this number last changed may lack a picture. */
export const picturesLoaded = () => pictures.size;
