// Change over time. A raw count mostly shows how much was read, so the rate comes first.

import { counted, instant, rounded, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Chart, GRID, Plot, d3 } from "./chart.js";
import { Card, Empty, Loaded, Tabs } from "./frame.js";
import { Undated } from "./post-filters.js";

const QUERY = `query ($id: ID!, $by: Period, $where: ClaimWhere, $dated: ClaimWhere) {
  entity(id: $id) { timeline(by: $by, where: $where) { period support scanned perThousand } }
  undatedPosts(where: $dated)
}`;

const FEW = 5;

const MEASURES = {
  rate: { field: "perThousand", note: "Posts with a claim, per thousand posts read" },
  count: { field: "support", note: "Posts with a claim" },
};

export function Timeline({ entity, where, params }) {
  const by = params.by === "month" ? "month" : "year";
  const show = params.show === "count" ? "count" : "rate";
  const { field, note } = MEASURES[show];
  const dated = { ...where, entity: { eq: entity }, created: { isNull: false } };
  const answer = useQuery(QUERY, { id: entity, by: by.toUpperCase(), where, dated });
  const tools = html`
    <${Tabs} label="Measure" name="show" value=${show} options=${{ rate: "Rate", count: "Count" }} />
    <${Tabs} label="Period" name="by" value=${by} options=${{ year: "Years", month: "Months" }} />
  `;
  return html`
    <${Card} title="Change over time" note=${note} tools=${tools}>
      <${Loaded} from=${answer}>
        ${({ entity: { timeline }, undatedPosts }) =>
          timeline.some((row) => row.support)
            ? html`
                <${Columns} rows=${timeline} by=${by} field=${field} />
                <small>
                  A pale column rests on fewer than ${FEW} posts. Where the baseline breaks, nothing was read.
                </small>
                <${Undated} posts=${undatedPosts} />
              `
            : html`
                <${Empty}>
                  ${undatedPosts ? "None of its posts has a date. Ingest a file with times to see change." : "There is no post to show."}
                <//>
              `}
      <//>
    <//>
  `;
}

function Columns({ rows, by, field }) {
  const interval = d3[by === "year" ? "utcYear" : "utcMonth"];
  const name = d3.utcFormat(by === "year" ? "%Y" : "%B %Y");
  const start = (row) => instant(row.period);
  const middle = (row) => new Date((+start(row) + +interval.offset(start(row))) / 2);
  const title = (row) =>
    [
      name(start(row)),
      `${counted(row.support, "post")} of ${whole(row.scanned)} read`,
      `${rounded(row.perThousand)} per thousand`,
    ].join("\n");
  const periods = interval.count(start(rows[0]), start(rows.at(-1))) + 1;
  const gap = (width) => (0.12 * width) / periods;
  const options = (width) => ({
    height: 200,
    marginLeft: 36,
    marginRight: 12,
    marginTop: 10,
    x:
      by === "year"
        ? { type: "utc", axis: null }
        : { type: "utc", tickSize: 0, label: null, ticks: width / 90 },
    y: { tickSize: 0, label: null, ticks: 4, nice: true },
    marginBottom: 32,
    marks: [
      Plot.gridY({ ...GRID, ticks: 4 }),
      by === "year" ? yearAxis(rows.map(start), width) : null,
      Plot.rectY(rows, {
        x: start,
        interval,
        y: field,
        fill: "var(--accent)",
        fillOpacity: (row) => (row.support < FEW ? 0.35 : 0.8),
        insetLeft: gap(width),
        insetRight: gap(width),
      }),
      Plot.ruleY(rows, { y: 0, x: start, interval, inset: 0, stroke: "var(--edge)", strokeWidth: 1.5 }),
      Plot.tip(rows, Plot.pointerX({ x: middle, y: field, title })),
    ],
  });
  return html`
    <${Chart}
      label=${rows
        .filter((row) => row.support)
        .map(title)
        .join("; ")}
      options=${options}
    />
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
