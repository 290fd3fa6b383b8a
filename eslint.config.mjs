// Fails when the browser client uses a feature that one of the supported browsers lacks.
// tsconfig.json does the rest: it knows only the JavaScript and the DOM of their time.

import css from "@eslint/css";
import compat from "eslint-plugin-compat";

const BROWSERS = ["safari >= 16.4", "ios_saf >= 16.4", "chrome >= 111", "firefox >= 115"];

// Those browsers have all of Baseline 2022. Add a later feature only if MDN lists it for them all.
const CSS_FEATURES = {
  available: 2022,
  allowAtRules: ["container"],
  allowFunctions: ["color-mix", "oklch"],
  allowUnits: ["cqw", "cqh", "cqi", "cqb", "cqmin", "cqmax"],
  allowProperties: [
    ...["container", "container-name", "container-type", "outline"],
    // A browser that ignores these loses nothing that a player needs.
    ...["accent-color", "forced-color-adjust", "overscroll-behavior", "paint-order"],
    ...["print-color-adjust", "resize", "scrollbar-width", "user-select"],
  ],
};

// The parser skips the values of custom properties, so this disguises them as ordinary ones.
const checkCustomProperties = {
  preprocess: (text) => [
    text.replace(/--[\w-]+(?=:\s+[^;])/g, (name) => "top".padEnd(name.length)),
  ],
  postprocess: (messages) => messages.flat(),
};

export default [
  {
    files: ["**/*.js"],
    plugins: { compat },
    settings: { browsers: BROWSERS, lintAllEsApis: true, ignoreConditionalChecks: true },
    rules: {
      "compat/compat": "error",
      "no-restricted-syntax": [
        "error",
        { selector: "Literal[value=/:has\\(/]", message: "Firefox 115 has no :has()." },
      ],
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    processor: checkCustomProperties,
    rules: { "css/use-baseline": ["error", CSS_FEATURES] },
  },
];
