// A finding over time.

import { during, ofPosts, whereOf } from "../lib/filters.js";
import { between, counted, fromTo, isClear, probability, rounded, times, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { varied } from "../lib/route.js";
import { Card, Loaded } from "./frame.js";
import { PeriodColumns, PeriodTabs, periodOf } from "./periods.js";
import { Undated } from "./post-filters.js";

const QUERY = `query ($id: ID!, $where: FindingWhere, $dated: FindingWhere, $by: Period) {
  finding(id: $id, where: $where) {
    course(by: $by) { period voices scanned perThousand low high adjusted }
    trend { change low high q }
  }
  undatedFindingPosts(where: $dated)
}`;

export function Course({ id, params }) {
  const where = whereOf(ofPosts(params));
  const dated = { created: { isNull: false }, ...where, id: { eq: id } };
  const answer = useQuery(QUERY, { id, where, dated, by: periodOf(params).toUpperCase() });

  function content({ finding, undatedFindingPosts }) {
    const [course, trend] = [whileRead(finding?.course ?? []), finding?.trend];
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
      ${
        trend &&
        html`
          <p>${verdict(trend)}</p>
        `
      }
      <${PeriodColumns}
        rows=${course.map(column)}
        data=${course}
        unit="voices"
        measure=${rated ? "Voices per thousand posts read, with 95% intervals" : "Voices (no rate is known under this filter)"}
      />
      <${Undated} posts=${undatedFindingPosts} />
    `;
  }
  return html`
    <${Card}
      title="Course over time"
      tools=${html`
        <${PeriodTabs} params=${params} />
      `}
    >
      <${Loaded} from=${answer}>${content}<//>
    <//>
  `;
}

/** Without the first and last periods, in which none of the communities where it is said was read. */
function whileRead(course) {
  const tells = (row) => row.voices > 0 || row.adjusted != null;
  return course.slice(course.findIndex(tells), course.findLastIndex(tells) + 1);
}

function verdict({ change, low, high, q }) {
  const way = isClear({ q }) ? `It is ${change > 1 ? "rising" : "falling"}` : "No change is clear";
  return `${way}: within communities, ${times(change)} a year (${fromTo([low, high], times)}; q ${probability(q)}).`;
}
