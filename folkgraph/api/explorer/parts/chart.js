// Observable Plot, drawn again whenever its data or its width changes.

import "../vendor/d3.js";
import "../vendor/plot.js";
import { html, useLayoutEffect, useRef } from "../lib/html.js";
import { Save } from "./save.js";

export const { Plot, d3 } = globalThis;

const REACH = 40; // in pixels, as for Plot's tips

/**
 * `options(width)` gives Plot's options and, for `onPick`, the `targets`: rows with an x and perhaps a y. `data` is
 * what is saved as CSV.
 */
export function Chart({ label, options, data, onPick }) {
  const holder = useRef(null);
  useLayoutEffect(() => {
    const element = holder.current;
    let drawn;
    function draw() {
      const width = element.clientWidth;
      if (!width || width === drawn) return; // it has none once its view is left
      drawn = width;
      element.replaceChildren(); // if drawing fails, the last chart must not pass for this one
      const { targets, ...rest } = options(width);
      const plot = Plot.plot({ width, ...rest });
      plot.ariaHidden = true; // the label says what it shows
      plot.querySelectorAll("a").forEach((link) => (link.tabIndex = -1)); // the keyboard has a list of them
      if (onPick) plot.onclick = (event) => pick(plot, event, targets, onPick);
      element.replaceChildren(plot);
    }
    draw();
    const observer = new ResizeObserver(() => requestAnimationFrame(draw));
    observer.observe(element);
    return () => observer.disconnect();
  });
  return html`
    <div class="chart" role="img" aria-label=${label} ref=${holder}></div>
    <${Save} rows=${() => data} draw=${() => holder.current.querySelector("svg")} />
  `;
}

/** Plot's own pointer needs a hover first, which a tap or a quick click does not give it. */
function pick(plot, event, targets, onPick) {
  const [left, top] = d3.pointer(event, plot);
  const [x, y] = [plot.scale("x"), plot.scale("y")];
  const distance = (row) => Math.hypot(x.apply(row.x) - left, "y" in row ? y.apply(row.y) - top : 0);
  const nearest = d3.least(targets, distance);
  if (distance(nearest) < REACH) onPick(nearest);
}

export const GRID = { stroke: "var(--line)", strokeOpacity: 1 };
