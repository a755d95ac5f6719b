// Change over time. A raw count mostly shows how much was read, so the rate comes first.

import { during, whereOf } from "../lib/filters.js";
import { counted, rounded, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Tabs } from "./controls.js";
import { Card, Loaded } from "./frame.js";
import { PeriodColumns, PeriodTabs } from "./periods.js";
import { Undated } from "./post-filters.js";

const QUERY = `query ($id: ID!, $by: Period, $where: ClaimWhere, $dated: ClaimWhere) {
  entity(id: $id) { timeline(by: $by, where: $where) { period support scanned perThousand } }
  undatedPosts(where: $dated)
}`;

const MEASURES = {
  rate: { field: "perThousand", note: "Posts with a claim, per thousand posts read" },
  count: { field: "support", note: "Posts with a claim" },
};

export function Timeline({ entity, within, params }) {
  const where = whereOf(within);
  const by = params.by === "month" ? "month" : "year";
  const show = params.show === "count" ? "count" : "rate";
  const { field, note } = MEASURES[show];
  const dated = { ...where, entity: { eq: entity }, created: { isNull: false } };
  const answer = useQuery(QUERY, { id: entity, by: by.toUpperCase(), where, dated });
  const tools = html`
    <${Tabs} label="Measure" name="show" value=${show} options=${{ rate: "Rate", count: "Count" }} />
    <${PeriodTabs} by=${by} />
  `;
  const column = (row) => ({
    period: row.period,
    value: row[field],
    count: row.support,
    text: `${counted(row.support, "post")} of ${whole(row.scanned)} read; ${rounded(row.perThousand)} per thousand`,
    href: link("statements", "", { ...within, entity, ...during(row.period) }),
  });
  return html`
    <${Card} title="Change over time" note=${note} tools=${tools}>
      <${Loaded} from=${answer}>
        ${({ entity: { timeline }, undatedPosts }) => html`
          <${PeriodColumns} rows=${timeline.map(column)} data=${timeline} unit="posts" />
          <${Undated} posts=${undatedPosts} />
        `}
      <//>
    <//>
  `;
}
