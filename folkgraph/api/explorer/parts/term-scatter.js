// Terms by frequency and z-score, as Monroe, Colaresi and Quinn draw them.

import { decimal, shortened, whole } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Chart, GRID, Plot, d3, uncrowded } from "./chart.js";

const CHANCE = 1.96;
const HEIGHT = 470;
const MARGINS = { marginTop: 24, marginRight: 56, marginBottom: 40, marginLeft: 30 };

export function TermScatter({ terms, names, chosen, onPick }) {
  const rows = terms.map((row) => ({ ...row, count: row.countA + row.countB }));
  const counts = d3.extent(rows, (row) => row.count);
  const reach = 1.12 * Math.max(CHANCE + 0.5, ...rows.map((row) => Math.abs(row.z)));
  const tone = (row) => (row.z > 0 ? "var(--accent)" : "var(--second)");
  const title = (row) => `${row.term}\nz = ${decimal(row.z)}\n${names[0]}: ${whole(row.countA)}\n${names[1]}: ${whole(row.countB)}`;
  const at = { x: "count", y: "z" };

  function options(width) {
    const x = d3.scaleLog([counts[0] / 1.2, counts[1] * 1.2], [MARGINS.marginLeft, width - MARGINS.marginRight]);
    const y = d3.scaleLinear([-reach, reach], [HEIGHT - MARGINS.marginBottom, MARGINS.marginTop]);
    const urgent = d3.sort(rows, (row) => (row.term === chosen ? -Infinity : -Math.abs(row.z))).slice(0, 120);
    const labelled = uncrowded(urgent, (row) => [x(row.count) - 5, y(row.z), 16 + 6.5 * row.term.length]);
    const side = (text, frameAnchor, fill) => Plot.text([text], { frameAnchor, fill, dx: 6, dy: frameAnchor === "top-left" ? -14 : -6, fontWeight: 600 });
    return {
      height: HEIGHT,
      ...MARGINS,
      x: { type: "log", domain: x.domain(), ticks: x.ticks().filter((tick) => /^[125]0*$/.test(tick)), tickFormat: whole, tickSize: 0, label: "Uses on both sides", labelAnchor: "center" },
      y: { domain: y.domain(), tickSize: 0, label: null, ticks: 7 },
      marks: [
        Plot.rect([0], { y1: -CHANCE, y2: CHANCE, fill: "var(--well)", fillOpacity: 0.7 }),
        Plot.gridY({ ...GRID, ticks: 7 }),
        side(`↑ ${shortened(names[0], width / 8)}`, "top-left", "var(--accent)"),
        side(`↓ ${shortened(names[1], width / 8)}`, "bottom-left", "var(--second)"),
        Plot.dot(rows, { ...at, r: 3.5, fill: tone, fillOpacity: (row) => (Math.abs(row.z) < CHANCE ? 0.4 : 0.95) }),
        Plot.dot(rows, { ...at, filter: (row) => row.term === chosen, r: 6.5, strokeWidth: 1.5 }),
        Plot.text(labelled, { ...at, text: "term", textAnchor: "start", dx: 9, fontSize: 11.5 }),
        Plot.tip(rows, Plot.pointer({ ...at, title })),
      ],
    };
  }
  const label = "Terms by frequency and z-score. The list of the most distinctive follows.";
  return html`<${Chart} label=${label} options=${options} onPick=${onPick} />`;
}
