// Observable Plot, drawn again whenever its data or its width changes.

import "../vendor/d3.js";
import "../vendor/plot.js";
import { html, useLayoutEffect, useRef } from "../lib/html.js";

export const { Plot, d3 } = globalThis;

/** `options(width)` gives Plot's options; `onPick` gets the datum that was pointed at when clicked. */
export function Chart({ label, options, onPick }) {
  const holder = useRef(null);
  useLayoutEffect(() => {
    const element = holder.current;
    let drawn;
    function draw() {
      const width = element.clientWidth;
      if (width === drawn) return;
      drawn = width;
      const plot = Plot.plot({ width, ...options(width) });
      // Plot marks a datum on pointerdown and may let go of it again before the click.
      let picked;
      plot.addEventListener("pointerdown", () => (picked = plot.value), { capture: true });
      plot.addEventListener("click", () => (picked ??= plot.value) && onPick?.(picked));
      element.replaceChildren(plot);
    }
    draw();
    const observer = new ResizeObserver(() => requestAnimationFrame(draw));
    observer.observe(element);
    return () => observer.disconnect();
  });
  return html`<div class="chart" role="img" aria-label=${label} ref=${holder}></div>`;
}

export const GRID = { stroke: "var(--line)", strokeOpacity: 1 };

/** Keeps the most important labels that fit: `box(row)` is where one would stand, as [left, top, width]. */
export function uncrowded(rows, box) {
  const LINE = 13;
  const taken = [];
  return rows.filter((row) => {
    const [left, top, width] = box(row);
    const overlaps = ([x, y, w]) => left < x + w && x < left + width && Math.abs(top - y) < LINE;
    return !taken.some(overlaps) && taken.push([left, top, width]);
  });
}
