// Harmful wording is left off the page until it is asked for. The browser remembers the choice.

import { useListener } from "./hooks.js";
import { useState } from "./html.js";

const SETTING = "folkgraph-veil";
const CHANGED = "folkgraph-veil-changed";
const HARMFUL = 0.5;

/** What a drawing says in place of such wording. */
export const VEILED = "(veiled)";

const lifted = new Set(); // the ids of what was asked for one by one

export const isVeilOn = () => localStorage.getItem(SETTING) !== "off";

export function setVeil(on) {
  localStorage.setItem(SETTING, on ? "on" : "off");
  lifted.clear();
  dispatchEvent(new Event(CHANGED));
}

export function liftVeil(id) {
  lifted.add(id);
  dispatchEvent(new Event(CHANGED));
}

/** Gives the test of whether something with an `id` and a `harm` is veiled, and redraws when that changes. */
export function useVeil() {
  const [, redraw] = useState();
  useListener(CHANGED, () => redraw({}));
  return ({ id, harm }) => harm >= HARMFUL && isVeilOn() && !lifted.has(id);
}
