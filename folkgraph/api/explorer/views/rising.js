import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Tabs } from "../parts/controls.js";
import { FindingFilters, findingsOf } from "../parts/findings.js";
import { Card, Empty, Filtered, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { TREND, Trends } from "../parts/trends.js";

const QUERY = (direction) => `query ($where: FindingWhere, $first: Int, $after: String) {
  trends(where: $where, direction: ${direction}, first: $first, after: $after) { ${PAGE} nodes { ${TREND} } }
}`;

export default function Rising({ params }) {
  const direction = params.direction === "falling" ? "falling" : "rising";
  const answer = usePaged(
    QUERY(direction.toUpperCase()),
    { where: findingsOf(params) },
    { list: (data) => data.trends, size: 15 },
  );
  const tabs = html`
    <${Tabs}
      label="Direction"
      name="direction"
      value=${direction}
      options=${{ rising: "Rising", falling: "Falling" }}
    />
  `;
  const lead =
    "Each year's rate of dated voices per post read, over the last year's, allowing for the mix of communities. The clearest come first.";
  return html`
    <${Heading} title="What is ${direction}" lead=${lead} />
    <${Filtered}
      filters=${html`
        <${FindingFilters} params=${params} onlyCommunity />
      `}
    >
      <${Card}
        title="Trends"
        note="With 95% intervals. q is the false discovery rate among all that were tested."
        tools=${tabs}
      >
        <${Loaded} from=${answer}>
          ${({ trends, pages }) =>
            trends.totalCount
              ? html`
                  ${
                    pages.number === 1 &&
                    trends.nodes[0].q >= 0.05 &&
                    html`
                      <p role="note">None of these is clear: each may be chance.</p>
                    `
                  }
                  <${Trends} trends=${trends.nodes} within=${params} />
                  <${Pages} of=${pages} />
                `
              : html`
                  <${Empty} title="Nothing is ${direction}">
                    A trend needs dated posts by several voices, over some years.
                  <//>
                `}
        <//>
      <//>
    <//>
  `;
}
