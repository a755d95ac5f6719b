// What became of the posts that were read.

import { capitalized } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Bars } from "./bars.js";
import { Card, Empty } from "./frame.js";

const STAGES = {
  posts: "Records read",
  candidates: "Sentences that name a group",
  statements: "Statements",
  claims: "Claims",
};

const LISTS = { statements: "statements", claims: "search" };

export function Funnel({ funnel }) {
  if (!funnel?.posts)
    return html`
      <${Card} title="From posts to claims"><${Empty}>No posts have been read.<//><//>
    `;
  const stages = Object.entries(STAGES).map(([key, label]) => ({
    label,
    value: funnel[key],
    href: LISTS[key] && link(LISTS[key]),
  }));
  const reasons = Object.entries(funnel.dropped)
    .map(([reason, value]) => ({ label: capitalized(reason.replaceAll("_", " ")), value }))
    .sort((a, b) => b.value - a.value);
  return html`
    <${Card} title="From posts to claims" note="Whatever is dropped has a named, counted reason">
      <${Bars} rows=${stages} measure="count" />
      ${
        reasons.length > 0 &&
        html`
          <h3>Dropped</h3>
          <div class="neutral"><${Bars} rows=${reasons.slice(0, 6)} measure="dropped" /></div>
        `
      }
      ${
        reasons.length > 6 &&
        html`
          <details class="neutral">
            <summary>Rarer reasons</summary>
            <${Bars} rows=${reasons.slice(6)} measure="dropped" most=${reasons[0].value} />
          </details>
        `
      }
    <//>
  `;
}
