// A finding over time.

import { during, ofPosts, whereOf } from "../lib/filters.js";
import { between, counted, probability, rounded, times, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { varied } from "../lib/route.js";
import { Card, Loaded } from "./frame.js";
import { PeriodColumns, PeriodTabs } from "./periods.js";
import { Undated } from "./post-filters.js";

const QUERY = `query ($id: ID!, $where: FindingWhere, $dated: FindingWhere, $by: Period) {
  finding(id: $id, where: $where) {
    course(by: $by) { period voices scanned perThousand low high adjusted }
    trend { change low high q }
  }
  undatedFindingPosts(where: $dated)
}`;

export function Course({ id, params }) {
  const by = params.by === "month" ? "month" : "year";
  const where = whereOf(ofPosts(params));
  const dated = { created: { isNull: false }, ...where, id: { eq: id } };
  const answer = useQuery(QUERY, { id, where, dated, by: by.toUpperCase() });

  function content({ finding, undatedFindingPosts }) {
    const { course = [], trend } = finding ?? {};
    // Posts read are known only by community and month, so other filters leave no rate.
    const rated = course.some((row) => row.perThousand != null);
    const rate = (row) =>
      ` of ${whole(row.scanned)} posts read; ${rounded(row.perThousand)} per thousand (${between([row.low, row.high], rounded)})`;
    const column = (row) => ({
      ...row,
      value: rated ? row.perThousand : row.voices,
      count: row.voices,
      text: counted(row.voices, "voice") + (rated ? rate(row) : ""),
      href: varied({ ...during(row.period, params), side: "for" }),
    });
    return html`
      <small>
        ${rated ? "Voices per thousand posts read, with 95% intervals." : "Voices. The posts read are not known under this filter."}
      </small>
      <${PeriodColumns} rows=${course.map(column)} data=${course} unit="voices" />
      ${
        trend &&
        html`
          <p>
            Allowing for the mix of communities, its rate changes by ${times(trend.change)} a year
            (${[trend.low, trend.high].map(times).join(" to ")}; q ${probability(trend.q)}).
          </p>
        `
      }
      <${Undated} posts=${undatedFindingPosts} />
    `;
  }
  return html`
    <${Card}
      title="Course over time"
      tools=${html`
        <${PeriodTabs} by=${by} />
      `}
    >
      <${Loaded} from=${answer}>${content}<//>
    <//>
  `;
}
