// Figures for files. The page draws these in HTML, so that their parts can be links; only saving needs Plot.

import { capitalized } from "../lib/format.js";
import { Plot } from "./chart.js";

const LETTER = 6.6; // about how wide one is

/** `rows` have a `label`, and need not differ in it. The marks place them by `y: PLACE`. */
function inRows(rows, x, marks, options) {
  const marginLeft = 16 + LETTER * Math.max(...rows.map((row) => row.label.length));
  return Plot.plot({
    width: marginLeft + 440,
    height: 70 + 24 * rows.length,
    marginLeft,
    marginRight: 30,
    marginTop: 26,
    marginBottom: 44,
    x: { grid: true, labelAnchor: "center", labelArrow: false, ...x },
    y: { type: "band", label: null, tickSize: 0, tickFormat: (place) => rows[place].label, padding: 0.3 },
    marks,
    ...options,
  });
}
const PLACE = (_, place) => place;

export const barFigure = (rows, label) =>
  inRows(rows, { label: capitalized(label) }, [
    Plot.barX(rows, { x: "value", y: PLACE, fill: "var(--accent)" }),
  ]);

/** Each row has a `left` and a `right` count, which `names` name. */
export function tallyFigure(rows, names) {
  const most = Math.max(...rows.flatMap((row) => [row.left, row.right]));
  const side = (name, sign, fill) => {
    const at = { x: (row) => sign * row[name], y: PLACE };
    const textAnchor = sign < 0 ? "end" : "start";
    return [
      Plot.barX(rows, { ...at, fill }),
      Plot.text(rows, { ...at, text: name, dx: 4 * sign, textAnchor }),
      Plot.text([names[sign < 0 ? 0 : 1]], {
        x: 0,
        frameAnchor: "top",
        dx: 6 * sign,
        dy: -16,
        textAnchor,
        fill,
      }),
    ];
  };
  const x = { label: "Voices", domain: [-1.15 * most, 1.15 * most], grid: false, ticks: [] };
  return inRows(rows, x, [
    side("left", -1, "var(--accent)"),
    side("right", 1, "var(--second)"),
    Plot.ruleX([0]),
  ]);
}

/** Each row has a `value` between a `low` and a `high`. A line marks the value of `noChange`. */
export const intervalFigure = (rows, x, noChange) =>
  inRows(rows, x, [
    Plot.ruleX([noChange], { strokeDasharray: "3 3" }),
    Plot.ruleY(rows, { x1: "low", x2: "high", y: PLACE, stroke: "var(--accent)" }),
    Plot.dot(rows, { x: "value", y: PLACE, fill: "var(--accent)", r: 3.5 }),
  ]);

/** Each row has `cells`, one for each of the `columns`, with `voices` and the `depth` of its colour. */
export function matrixFigure(rows, columns) {
  const cells = rows.flatMap((row, y) => row.cells.map((cell, x) => ({ ...cell, x, y })));
  const at = { x: "x", y: "y", filter: "voices" };
  const x = {
    domain: columns.keys(),
    axis: "top",
    tickRotate: -45,
    tickFormat: (place) => columns[place],
    grid: false,
    label: null,
  };
  const marks = [
    Plot.cell(cells, { ...at, fill: "var(--accent)", fillOpacity: "depth" }),
    Plot.text(cells, { ...at, text: "voices" }),
  ];
  return inRows(rows, x, marks, {
    width: 300 + 44 * columns.length,
    height: 140 + 28 * rows.length,
    marginTop: 110,
    marginRight: 70,
    opacity: { type: "identity" },
  });
}
