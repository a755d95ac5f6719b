// Lists of what rises and falls.

import { ofPosts } from "../lib/filters.js";
import { probability, times } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { FINDING, FindingLink } from "./findings.js";
import { Count, Table } from "./frame.js";

export const TREND = `change low high q voices finding { ${FINDING} }`;

export function Trends({ trends, within = {} }) {
  const rows = trends.map(({ finding, change, low, high, q, voices }) => [
    html`
      <${FindingLink} finding=${finding} within=${within} />
    `,
    html`
      ${times(change)}
      <small>${[low, high].map(times).join(" to ")}</small>
    `,
    html`
      ${probability(q)}
      <small>${q < 0.05 ? "clear" : "unclear"}</small>
    `,
    html`
      <${Count}
        of=${voices}
        href=${link("finding", finding.id, { since: EVER, ...ofPosts(within), side: "for" })}
      />
    `,
  ]);
  return html`
    <${Table} label="Trends" head=${["Finding", "A year", "q", "Voices"]} rows=${rows} />
  `;
}

const EVER = "1000-01-01"; // a trend counts every post that has a date
