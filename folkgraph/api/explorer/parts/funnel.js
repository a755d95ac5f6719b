// What became of the records that were read.

import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Bars } from "./bars.js";
import { Card, Empty } from "./frame.js";

const STEP = "name meaning count";
export const FUNNEL = `funnel { stages { ${STEP} } dropped { ${STEP} } }`;

const LISTS = { posts: "read", statements: "statements", mentions: "mentions", claims: "search" };
const REASONS_AT_FIRST = 6;

const row = ({ name, meaning, count }) => ({
  label: meaning,
  value: count,
  counted: LISTS[name] && link(LISTS[name]),
});

export function Funnel({ funnel }) {
  if (!funnel)
    return html`
      <${Card} title="From posts to claims"><${Empty}>No posts have been read.<//><//>
    `;
  const reasons = funnel.dropped.map(row);
  return html`
    <${Card} title="From posts to claims" note="Of what is dropped, the graph keeps only the number">
      <${Bars} rows=${funnel.stages.map(row)} measure="count" />
      ${
        reasons.length > 0 &&
        html`
          <h3>Dropped</h3>
          <div class="neutral"><${Bars} rows=${reasons.slice(0, REASONS_AT_FIRST)} measure="dropped" /></div>
        `
      }
      ${
        reasons.length > REASONS_AT_FIRST &&
        html`
          <details class="neutral">
            <summary>Rarer reasons</summary>
            <${Bars} rows=${reasons.slice(REASONS_AT_FIRST)} measure="dropped" most=${reasons[0].value} />
          </details>
        `
      }
    <//>
  `;
}
