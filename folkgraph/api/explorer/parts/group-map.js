// The groups by how warm and how competent posts make them out to be: the stereotype content model.

import { counted, decimal, fromTo } from "../lib/format.js";
import { html } from "../lib/html.js";
import { labelsOf } from "../lib/labels.js";
import { go, link } from "../lib/route.js";
import { Chart, Plot, d3 } from "./chart.js";

export const PLACE = "scoredVoices warmth warmthLow warmthHigh competence competenceLow competenceHigh";

const ROOM = 0.015; // around the intervals
const HEIGHT = 470;
const MARGINS = { marginTop: 24, marginRight: 10, marginBottom: 40, marginLeft: 40 };

/** `groups` come in the order in which they get a label. */
export function GroupMap({ groups }) {
  const rows = groups.map((group) => ({ ...group, x: group.competence, y: group.warmth }));
  const described = (row, axis) =>
    `${axis} ${decimal(row[axis])} (${fromTo([row[`${axis}Low`], row[`${axis}High`]], decimal)})`;
  const title = (row) =>
    [
      `${row.name}, ${counted(row.scoredVoices, "voice")}`,
      described(row, "warmth"),
      described(row, "competence"),
    ].join("\n");
  function extent(axis) {
    const ends = rows.flatMap((row) => [row[axis], row[`${axis}Low`], row[`${axis}High`]]);
    const [least, most] = d3.extent([0, ...ends]);
    return [least - ROOM, most + ROOM];
  }
  function options(width) {
    const x = d3.scaleLinear(extent("competence"), [MARGINS.marginLeft, width - MARGINS.marginRight]);
    const y = d3.scaleLinear(extent("warmth"), [HEIGHT - MARGINS.marginBottom, MARGINS.marginTop]);
    const labels = labelsOf(rows, "name", x, y);
    const targets = [...labels, ...rows];
    const at = { x: "x", y: "y" };
    const interval = { stroke: "var(--accent)", strokeOpacity: rows.length > 15 ? 0.22 : 0.45 };
    return {
      targets,
      height: HEIGHT,
      ...MARGINS,
      x: {
        domain: x.domain(),
        label: "Competence",
        labelAnchor: "center",
        tickSize: 0,
        ticks: width / 90,
      },
      y: { domain: y.domain(), label: "Warmth", tickSize: 0, ticks: 6 },
      marks: [
        Plot.ruleX([0], { stroke: "var(--edge)", strokeDasharray: "3 3" }),
        Plot.ruleY([0], { stroke: "var(--edge)", strokeDasharray: "3 3" }),
        Plot.ruleY(rows, { y: "y", x1: "competenceLow", x2: "competenceHigh", ...interval }),
        Plot.ruleX(rows, { x: "x", y1: "warmthLow", y2: "warmthHigh", ...interval }),
        Plot.dot(rows, { ...at, r: 3.5, fill: "var(--accent)" }),
        Plot.text(labels, { ...at, text: "name", fontSize: 11.5, fill: "var(--ink)", stroke: "var(--card)" }),
        Plot.tip(targets, Plot.pointer({ ...at, title })),
      ],
    };
  }
  return html`
    <${Chart}
      label=${rows.map(title).join("; ")}
      options=${options}
      data=${groups}
      onPick=${(row) => go(link("entity", row.id))}
    />
  `;
}
