// Change over time. A raw count mostly shows how much was read, so the rate comes first.

import { during, whereOf } from "../lib/filters.js";
import { counted, rounded, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Tabs } from "./controls.js";
import { Card, Loaded } from "./frame.js";
import { PeriodColumns, PeriodTabs, periodOf } from "./periods.js";
import { Undated } from "./post-filters.js";

const QUERY = `query ($id: ID!, $by: Period, $where: ClaimWhere, $dated: ClaimWhere, $community: String) {
  entity(id: $id) { timeline(by: $by, where: $where, community: $community) { period support scanned perThousand } }
  undatedPosts(where: $dated)
}`;

const MEASURES = {
  rate: { field: "perThousand", measure: "Posts with a claim, per thousand read" },
  count: { field: "support", measure: "Posts with a claim" },
};

/** `mixed` says that the posts are of several communities. */
export function Timeline({ entity, within, params, mixed }) {
  const where = whereOf(within);
  const show = params.show === "count" ? "count" : "rate";
  const { field, measure } = MEASURES[show];
  const dated = { ...where, entity: { eq: entity }, created: { isNull: false } };
  const answer = useQuery(QUERY, {
    id: entity,
    by: periodOf(params).toUpperCase(),
    where,
    dated,
    community: within.community,
  });
  const tools = html`
    <${Tabs} label="Measure" name="show" value=${show} options=${{ rate: "Rate", count: "Count" }} />
    <${PeriodTabs} params=${params} />
  `;
  const column = (row) => ({
    period: row.period,
    value: row[field],
    count: row.support,
    text: `${counted(row.support, "post")} of ${whole(row.scanned)} read; ${rounded(row.perThousand)} per thousand`,
    href: link("statements", "", { ...within, entity, ...during(row.period) }),
  });
  const note =
    mixed &&
    prose`It also moves with <a href=${link("read")}>the communities that were read</a>. Choose one above to follow it alone.`;
  return html`
    <${Card} title="Change over time" note=${note} tools=${tools}>
      <${Loaded} from=${answer}>
        ${({ entity: { timeline }, undatedPosts }) => html`
          <${PeriodColumns} rows=${timeline.map(column)} data=${timeline} unit="posts" measure=${measure} />
          <${Undated} posts=${undatedPosts} />
        `}
      <//>
    <//>
  `;
}
