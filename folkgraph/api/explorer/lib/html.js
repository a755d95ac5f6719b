// Preact, with templates that need no build step. It sets every value as text, never as markup.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { render } from "../vendor/preact.js";
export * from "../vendor/preact-hooks.js";

export const html = htm.bind(h);

/** For running text with links or code in it: a line break is a space here, where `html` drops it. */
export const prose = (parts, ...values) =>
  html(
    parts.map((part) => part.replace(/\s*\n\s*/g, " ")),
    ...values,
  );
