import { isClear } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Tabs } from "../parts/controls.js";
import { FindingFilters, findingsOf } from "../parts/findings.js";
import { Card, Filtered, Heading } from "../parts/frame.js";
import { PAGE, Paged } from "../parts/pages.js";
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
    "How much more or less often each finding is voiced from one year to the next, within the same communities. The clearest come first.";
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
        <${Paged}
          from=${answer}
          none="Nothing is ${direction}. A trend needs dated posts by several voices, over some years."
        >
          ${({ trends, pages }) => html`
            ${
              pages.number === 1 &&
              !trends.nodes.some(isClear) &&
              html`
                <p role="note">None of these is clear: each may be chance.</p>
              `
            }
            <${Trends} trends=${trends.nodes} all=${pages.all} within=${params} />
          `}
        <//>
      <//>
    <//>
  `;
}
