// Terms by frequency and z-score, as Monroe, Colaresi and Quinn draw them.

import { counted, decimal, shortened, whole } from "../lib/format.js";
import { html } from "../lib/html.js";
import { labelsOf } from "../lib/labels.js";
import { VEILED, useVeil } from "../lib/veil.js";
import { Chart, GRID, Plot, d3 } from "./chart.js";

const CHANCE = 1.96;
const HEIGHT = 470;
const MARGINS = { marginTop: 24, marginRight: 8, marginBottom: 40, marginLeft: 30 };

export function TermScatter({ terms, names, chosen, onPick }) {
  const urgent = d3.sort(terms, (row) => (row.term === chosen ? -Infinity : -Math.abs(row.z)));
  // Terms with the same counts share one dot.
  const alike = d3
    .groups(urgent, (row) => `${row.voicesA} ${row.voicesB}`)
    .map(([, same]) => ({ ...same[0], others: same.length - 1 }));
  const isVeiled = useVeil();
  const nameOf = ({ term, harm }) => (term !== chosen && isVeiled({ id: term, harm }) ? VEILED : term);
  const rows = alike.map((row) => ({ ...row, name: nameOf(row), x: row.voicesA + row.voicesB, y: row.z }));
  const counts = d3.extent(rows, (row) => row.x);
  const reach = 1.18 * Math.max(CHANCE + 0.5, ...rows.map((row) => Math.abs(row.z)));
  const tone = (row) => (row.z > 0 ? "var(--accent)" : "var(--second)");
  const title = (row) =>
    [
      row.others ? `${row.name} and ${row.others} more` : row.name,
      `z = ${decimal(row.z)}`,
      `${names[0]}: ${counted(row.voicesA, "voice")}`,
      `${names[1]}: ${counted(row.voicesB, "voice")}`,
    ].join("\n");
  const at = { x: "x", y: "y" };

  function options(width) {
    const x = d3.scaleLog(
      [counts[0] / 1.3, counts[1] * 1.5],
      [MARGINS.marginLeft, width - MARGINS.marginRight],
    );
    const y = d3.scaleLinear([-reach, reach], [HEIGHT - MARGINS.marginBottom, MARGINS.marginTop]);
    const labels = labelsOf(rows, "name", x, y);
    const targets = [...labels, ...rows];
    const side = (text, frameAnchor, fill) =>
      Plot.text([text], {
        frameAnchor,
        fill,
        dx: 6,
        dy: frameAnchor === "top-left" ? -14 : -6,
        fontWeight: 600,
      });
    return {
      targets,
      height: HEIGHT,
      ...MARGINS,
      x: {
        type: "log",
        domain: x.domain(),
        ticks: x.ticks().filter((tick) => /^[125]0*$/.test(tick)),
        tickFormat: whole,
        tickSize: 0,
        label: "Voices on both sides",
        labelAnchor: "center",
      },
      y: { domain: y.domain(), tickSize: 0, label: null, ticks: 7 },
      marks: [
        Plot.rect([0], { y1: -CHANCE, y2: CHANCE, fill: "var(--well)", fillOpacity: 0.7 }),
        Plot.gridY({ ...GRID, ticks: 7 }),
        side(`↑ ${shortened(names[0], width / 8)}`, "top-left", "var(--accent)"),
        side(`↓ ${shortened(names[1], width / 8)}`, "bottom-left", "var(--second)"),
        Plot.dot(rows, {
          ...at,
          r: 3,
          fill: tone,
          fillOpacity: (row) => (Math.abs(row.z) < CHANCE ? 0.45 : 0.95),
        }),
        Plot.dot(rows, { ...at, filter: (row) => row.term === chosen, r: 6.5, strokeWidth: 1.5 }),
        Plot.text(labels, {
          ...at,
          text: "name",
          fontSize: 11.5,
          fill: (row) => (Math.abs(row.z) < CHANCE ? "var(--soft)" : "var(--ink)"),
        }),
        Plot.tip(targets, Plot.pointer({ ...at, title })),
      ],
    };
  }
  const label = "Terms by frequency and z-score. The list of the most distinctive follows.";
  return html`
    <${Chart} label=${label} options=${options} data=${terms} onPick=${onPick} />
  `;
}
