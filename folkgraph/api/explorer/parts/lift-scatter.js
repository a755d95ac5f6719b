// SPLITS!'s figure 5: what has a high lift is often trivial, so the upper left is where to look.

import { decimal, probability } from "../lib/format.js";
import { html } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { Chart, GRID, Plot, d3 } from "./chart.js";
import { Legend } from "./frame.js";
import { isSupported } from "./hypotheses.js";

const CELLS = { across: 140, up: 60 };
const MARGIN = 0.01; // of triviality, so that even one point has an axis
const STRIP = 0.12; // the part of the width beside the axis, for results without a triviality

export function LiftScatter({ points }) {
  const [least = 0, most = 1] = d3.extent(points.triviality);
  const scale = d3
    .scaleLinear()
    .domain([least - MARGIN, most + MARGIN])
    .nice();
  const [start, end] = scale.domain();
  const strip = points.triviality.includes(null) ? STRIP * (end - start) : 0;
  const data = points.id.map((id, at) => ({
    id,
    lift: points.lift[at],
    triviality: points.triviality[at],
    qValue: points.qValue[at],
  }));
  const rows = thinned(data.map((row) => ({ ...row, x: row.triviality ?? end + strip / 2, y: row.lift })));
  const at = { x: "x", y: "y" };
  const title = (row) =>
    `Lift ${decimal(row.lift)}\nTriviality ${decimal(row.triviality)}\nq ${probability(row.qValue)}`;
  const options = (width) => ({
    targets: rows,
    height: 360,
    marginLeft: 32,
    marginTop: 28,
    marginBottom: 40,
    x: {
      label: "Triviality",
      labelAnchor: "center",
      tickSize: 0,
      ticks: scale.ticks(width / 90),
      domain: [start, end + strip],
    },
    y: { label: "Lift at 0.5%", tickSize: 0, nice: true, zero: true, ticks: 6 },
    marks: [
      Plot.rectX(strip ? [end] : [], { x1: end, x2: end + strip, fill: "var(--well)" }),
      Plot.text(strip ? ["Not scored"] : [], { frameAnchor: "top-right", dy: -16, fill: "var(--soft)" }),
      Plot.gridY({ ...GRID, ticks: 6 }),
      Plot.ruleY([1], { stroke: "var(--edge)", strokeDasharray: "3 3" }),
      Plot.dot(rows, {
        ...at,
        r: rows.length > 1000 ? 2.2 : 3.5,
        fill: (row) => (isSupported(row) ? "var(--accent)" : "var(--neutral)"),
        fillOpacity: 0.7,
      }),
      Plot.tip(rows, Plot.pointer({ ...at, title })),
    ],
  });
  return html`
    <${Chart}
      label="Lift against triviality. The ranked list follows."
      options=${options}
      data=${data}
      onPick=${(row) => go(link("hypothesis", row.id))}
    />
    <${Legend} of=${{ first: "supported: lift above 1 and q below 0.05", neutral: "not supported" }} />
  `;
}

/** A batch may hold tens of thousands. Of those that would cover each other, one of each colour is drawn. */
function thinned(rows) {
  const column = d3
    .scaleLinear(
      d3.extent(rows, (row) => row.x),
      [0, CELLS.across],
    )
    .interpolate(d3.interpolateRound);
  const line = d3
    .scaleLinear(
      d3.extent(rows, (row) => row.lift),
      [0, CELLS.up],
    )
    .interpolate(d3.interpolateRound);
  const cells = new Map(rows.map((row) => [`${column(row.x)} ${line(row.lift)} ${isSupported(row)}`, row]));
  return d3.sort(cells.values(), isSupported);
}
