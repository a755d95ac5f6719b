// Lists of what rises and falls.

import { ofPosts } from "../lib/filters.js";
import { fromTo, isClear, probability, times } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { FINDING, FindingLink } from "./findings.js";
import { Count, Table } from "./frame.js";
import { Save } from "./save.js";

export const TREND = `change low high q voices finding { ${FINDING} }`;

/** `all` gives the trends of every page. */
export function Trends({ trends, all, within }) {
  const rows = trends.map(({ finding, change, low, high, q, voices }) => [
    html`
      <${FindingLink} finding=${finding} within=${within} />
    `,
    html`
      ${times(change)}
      <small>${fromTo([low, high], times)}</small>
    `,
    html`
      ${probability(q)}
      <small>${isClear({ q }) ? "clear" : "unclear"}</small>
    `,
    html`
      <${Count}
        of=${voices}
        href=${link("finding", finding.id, { since: EVER, ...ofPosts(within), side: "for" })}
      />
    `,
  ]);
  const intervals = trends.map((trend) => ({ ...trend, label: trend.finding.text, value: trend.change }));
  return html`
    <${Table} label="Trends" head=${["Finding", "A year", "q", "Voices"]} rows=${rows} />
    <${Save}
      rows=${async () => (await all()).map(({ finding: { id, text }, ...trend }) => ({ id, text, ...trend }))}
      draw=${(figures) => figures.intervalFigure(intervals, { type: "log", label: "A year's rate over the last, with 95% interval" }, 1)}
    />
  `;
}

const EVER = "1000-01-01"; // a trend counts every post that has a date
