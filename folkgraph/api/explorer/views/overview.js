import { counted, whole } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Entry } from "../parts/fields.js";
import { Bars, Card, Empty, Facts, Heading, Loaded } from "../parts/frame.js";
import { Funnel } from "../parts/funnel.js";
import { Jobs } from "../parts/jobs.js";
import { PAGE, Pages } from "../parts/pages.js";
import { SHARE, SentimentFigure } from "../parts/sentiment.js";
import { Upload } from "../parts/upload.js";

const QUERY = `query ($groups: EntityWhere, $first: Int, $after: String) {
  status { funnel postsScanned counts { claims statements } }
  mentions { totalCount }
  sought: entities { totalCount }
  claimed: entities(where: { claimCount: { gt: 0 } }) { totalCount }
  entities(where: $groups, sort: [{ voices: DESC }, { name: ASC }], first: $first, after: $after) {
    ${PAGE} nodes { id name voices claimCount sentimentShares { ${SHARE} } }
  }
  claims(first: 8) { nodes { ${CLAIM} } }
}`;

/** Most groups have no claims, so those are listed only when they are looked for. */
const groupsLike = (contains) =>
  contains ? { OR: [{ name: { contains } }, { kind: { contains } }] } : { claimCount: { gt: 0 } };

export default function Overview({ params, owner }) {
  const answer = usePaged(
    QUERY,
    { groups: groupsLike(params.group) },
    { list: (data) => data.entities, size: 15 },
  );
  return html`
    <${Heading} title="What people claim about social groups" />
    <${Loaded} from=${answer}>
      ${(data) => html`
        ${
          data.status.counts.claims
            ? html`
                <${Findings} ...${data} params=${params} />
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

function Findings({ status, mentions, sought, claimed, entities, claims, pages, params }) {
  const figures = {
    claims: whole(status.counts.claims),
    statements: whole(status.counts.statements),
    mentions: mentions.totalCount ? whole(mentions.totalCount) : null,
    [`of ${whole(sought.totalCount)} groups have claims`]: whole(claimed.totalCount),
    "posts read": status.postsScanned ? whole(status.postsScanned) : null,
  };
  const groups = entities.nodes.map(({ id, name, voices, claimCount }) => ({
    label: name,
    value: voices,
    hint: counted(claimCount, "claim"),
    href: link("entity", id),
  }));
  const scored = entities.nodes.filter((group) => group.claimCount);
  return html`
    <${Facts} large of=${figures} />
    <div class="columns level even">
      <${Card} title="Groups" note="By the voices that make claims about them. Open one to see what is said.">
        <${Entry}
          type="search"
          name="group"
          params=${params}
          aria-label="Find a group"
          placeholder="Find a group, or a kind such as religion"
        />
        <${Bars} rows=${groups} />
        ${
          !groups.length &&
          html`
            <${Empty}>${prose`No group is named so. <code>folkgraph entities add</code> adds one.`}<//>
          `
        }
        <${Pages} of=${pages} />
      <//>
      <${Card}
        title="Sentiment of claims"
        note="Scored with the group's name masked. Lines are 95% intervals."
      >
        ${
          scored.length
            ? html`
                <${SentimentFigure} entities=${scored} />
              `
            : html`
                <${Empty}>None of the groups listed has a claim.<//>
              `
        }
      <//>
    </div>
    <div class="columns level">
      <${Card}
        title="Most repeated claims"
        note="By voices: an author, or a text that was copied, counts once"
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
