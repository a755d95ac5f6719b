import { whole } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Bars, Card, Empty, Facts, Heading, Loaded } from "../parts/frame.js";
import { Funnel } from "../parts/funnel.js";
import { Jobs } from "../parts/jobs.js";
import { PAGE, Pages } from "../parts/pages.js";
import { SHARES, SentimentFigure } from "../parts/sentiment.js";
import { Upload } from "../parts/upload.js";

const QUERY = `query ($first: Int, $after: String) {
  status { funnel postsScanned counts { claims statements } }
  entities(where: { claimCount: { gt: 0 } }, sort: [{ claimCount: DESC }], first: $first, after: $after) {
    ${PAGE} nodes { id name claimCount ${SHARES} }
  }
  claims(sort: [{ support: DESC }], first: 8) { nodes { ${CLAIM} } }
}`;

export default function Overview({ owner }) {
  const answer = usePaged(QUERY, {}, { list: (data) => data.entities, size: 15 });
  return html`
    <${Heading} title="What people claim about social groups" />
    <${Loaded} from=${answer}>
      ${(data) => html`
        ${
          data.status.counts.claims
            ? html`
                <${Findings} ...${data} />
              `
            : html`
                <${Nothing} ...${data.status} />
              `
        }
        <div class="columns level">
          <${Upload} owner=${owner} />
          <${Jobs} owner=${owner} />
        </div>
      `}
    <//>
  `;
}

function Findings({ status, entities, claims, pages }) {
  const figures = {
    claims: whole(status.counts.claims),
    statements: whole(status.counts.statements),
    groups: whole(entities.totalCount),
    "posts read": status.postsScanned ? whole(status.postsScanned) : null,
  };
  const groups = entities.nodes.map(({ id, name, claimCount }) => ({
    label: name,
    value: claimCount,
    href: link("entity", id),
  }));
  return html`
    <${Facts} large of=${figures} />
    <div class="columns level">
      <${Card}
        title="Sentiment of claims"
        note="Scored with the group's name masked. Lines are 95% intervals."
      >
        <${SentimentFigure} entities=${entities.nodes} />
      <//>
      <${Card} title="Groups" note="By number of claims. Open one to see what is said of it.">
        <${Bars} rows=${groups} />
        <${Pages} of=${pages} />
      <//>
    </div>
    <div class="columns level">
      <${Card}
        title="Most repeated claims"
        note="By the number of posts that make them"
        tools=${html`
          <a class="button" href=${link("search")}>All claims</a>
        `}
      >
        <${Claims} claims=${claims.nodes} />
      <//>
      <${Funnel} funnel=${status.funnel} />
    </div>
  `;
}

function Nothing({ funnel }) {
  return html`
    <${Empty} title="There are no claims yet">
      ${prose`Add a file of posts below, or run <code>folkgraph ingest FILE</code>. To look around first,
        run <code>folkgraph demo</code>.`}
    <//>
    ${
      funnel?.posts > 0 &&
      html`
        <${Funnel} funnel=${funnel} />
      `
    }
  `;
}
