// What every rate is a share of.

import { NO_COMMUNITY } from "../lib/filters.js";
import { counted, fromTo, month, whole } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link, varied } from "../lib/route.js";
import { Chip } from "../parts/fields.js";
import { Card, Count, Heading, Loaded, Table } from "../parts/frame.js";
import { FUNNEL, Funnel } from "../parts/funnel.js";
import { PAGE, Pages } from "../parts/pages.js";
import { PeriodColumns, PeriodTabs, periodOf } from "../parts/periods.js";

const QUERY = `query ($first: Int, $after: String) {
  census(first: $first, after: $after) { ${PAGE} nodes { name scanned support first last } }
  status { postsScanned }
  ${FUNNEL}
}`;
const PERIODS =
  "query ($by: Period, $community: String) { timeline(by: $by, community: $community) { period scanned } }";
const CAUTION =
  "Findings tell of these posts alone, and a rate may move only because other communities were read.";

export default function Read({ params }) {
  const answer = usePaged(QUERY, {}, { list: (data) => data.census, size: 10 });
  function content({ census, status, funnel, pages }) {
    const lead = status.postsScanned
      ? `They are the distinct ones among ${counted(funnel?.stages[0].count, "record")}. ${CAUTION}`
      : "Claims that were imported come without the posts in which they were looked for.";
    return html`
      <${Heading} title="${counted(status.postsScanned, "post")} read" lead=${lead} />
      <div class="columns">
        <div class="stack">
          <${Periods} params=${params} />
          <${Communities} communities=${census.nodes} pages=${pages} />
        </div>
        <${Funnel} funnel=${funnel} />
      </div>
    `;
  }
  return html`
    <${Loaded} from=${answer}>${content}<//>
  `;
}

function Periods({ params }) {
  const { community } = params;
  const answer = useQuery(PERIODS, { by: periodOf(params).toUpperCase(), community });
  const column = ({ period, scanned }) => ({
    period,
    value: scanned,
    count: scanned,
    text: counted(scanned, "post"),
  });
  const tools = html`
    ${
      community &&
      html`
        <${Chip} name="community">${community}<//>
      `
    }
    <${PeriodTabs} params=${params} />
  `;
  return html`
    <${Card} title="When they were posted" tools=${tools} shows=${community}>
      <${Loaded} from=${answer}>
        ${({ timeline }) => html`
          <${PeriodColumns} rows=${timeline.map(column)} data=${timeline} unit="posts" measure="Posts read" />
        `}
      <//>
    <//>
  `;
}

function Communities({ communities, pages }) {
  const cells = ({ name, scanned, support, first, last }) => [
    html`
      ${
        name
          ? html`
              <a class="plain" href=${varied({ community: name, page: pages.number })}>${name}</a>
            `
          : "No community"
      }
      <small>${first ? fromTo([...new Set([first, last])], month) : "Undated"}</small>
    `,
    whole(scanned),
    html`
      <${Count} of=${support} href=${link("statements", "", { community: name ?? NO_COMMUNITY })} />
    `,
  ];
  return html`
    <${Card} title="Communities" note="Choose one to see when it was read">
      <${Table}
        label="Communities"
        head=${["Community", "Posts read", "With a claim"]}
        rows=${communities.map(cells)}
      />
      <${Pages} of=${pages} />
    <//>
  `;
}
