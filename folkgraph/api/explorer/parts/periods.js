// Columns for years or months.

import { instant, whole } from "../lib/format.js";
import { html } from "../lib/html.js";
import { go } from "../lib/route.js";
import { Chart, GRID, Plot, d3 } from "./chart.js";
import { Tabs } from "./controls.js";
import { Empty } from "./frame.js";

const FEW = 5;

export const periodOf = (params) => (params.by === "month" ? "month" : "year");

export const PeriodTabs = ({ params }) => html`
  <${Tabs} label="Period" name="by" value=${periodOf(params)} options=${{ year: "Years", month: "Months" }} />
`;

/**
 * Each row has a `period` such as 2016 or 2016-03, a `value` with perhaps a `low` and a `high`, the `count` of
 * `unit`s that it rests on, a `text`, and perhaps the `href` of what it counted. `measure` names the values.
 */
export function PeriodColumns({ rows, data, unit, measure }) {
  const filled = rows.filter((row) => row.count);
  if (!filled.length)
    return html`
      <${Empty}>There is no dated post to show.<//>
    `;
  const linked = Boolean(filled[0].href);
  const yearly = rows[0].period.length === 4;
  const interval = yearly ? d3.utcYear : d3.utcMonth;
  const start = (row) => instant(row.period);
  const middle = (row) => new Date((+start(row) + +interval.offset(start(row))) / 2);
  const name = (row) => d3.utcFormat(yearly ? "%Y" : "%B %Y")(start(row));
  const title = (row) => `${name(row)}\n${row.text}`;
  const periods = interval.count(start(rows[0]), start(rows.at(-1))) + 1;
  const gap = (width) => (0.12 * width) / periods;
  // A period in which little was read has an interval that would flatten all the columns, so it is cut, and marked.
  const top = Math.min(
    d3.max(rows, (row) => row.high ?? row.value),
    2.5 * d3.max(rows, (row) => row.value),
  );
  const strength = (row) => (row.count ? 0.8 : 0.15) * (periods > 30 ? 0.4 : 1); // of an interval
  const options = (width) => ({
    targets: filled.map((row) => ({ x: middle(row), href: row.href })),
    height: 220,
    marginLeft: top < 1000 ? 40 : 60,
    marginRight: 12,
    marginTop: 28,
    marginBottom: 32,
    x: yearly ? { type: "utc", axis: null } : { type: "utc", tickSize: 0, label: null, ticks: width / 90 },
    y: { tickSize: 0, label: measure, labelArrow: false, ticks: 4, domain: [0, top], clamp: true },
    marks: [
      Plot.gridY({ ...GRID, ticks: 4 }),
      yearly ? yearAxis(rows.map(start), width) : null,
      Plot.rectY(rows, {
        x: start,
        interval,
        y: "value",
        fill: "var(--accent)",
        fillOpacity: (row) => (row.count < FEW ? 0.35 : 0.8),
        insetLeft: gap(width),
        insetRight: gap(width),
      }),
      Plot.ruleX(rows, { x: middle, y1: "low", y2: "high", strokeOpacity: strength }),
      Plot.text(
        rows.filter((row) => row.high > top),
        { x: middle, y: top, text: () => "▴", fillOpacity: strength },
      ),
      Plot.ruleY(rows, { y: 0, x: start, interval, inset: 0, stroke: "var(--edge)", strokeWidth: 1.5 }),
      Plot.tip(rows, Plot.pointerX({ x: middle, y: "value", title })),
    ],
  });
  return html`
    <${Chart}
      label=${filled.map(title).join("; ")}
      options=${options}
      data=${data}
      onPick=${linked && ((row) => go(row.href))}
    />
    <small>
      A pale column rests on fewer than ${FEW} ${unit}. Where the baseline breaks, nothing was read.
    </small>
    ${
      linked &&
      html`
        <details>
          <summary>Open a period</summary>
          <div class="row">
            ${filled.map(
              (row) => html`
                <a class="chip" href=${row.href}>${name(row)}: ${whole(row.count)}</a>
              `,
            )}
          </div>
        </details>
      `
    }
  `;
}

/** A year's name stands under the middle of its column. */
function yearAxis(starts, width) {
  const [first, last] = d3.extent(starts, (start) => start.getUTCFullYear());
  const years = d3.range(first, last + 1, Math.ceil(((last - first + 1) * 48) / width));
  return Plot.axisX(
    years.map((year) => new Date(Date.UTC(year, 6))),
    { tickFormat: "%Y", tickSize: 0, label: null },
  );
}
