import { whereOf } from "../lib/filters.js";
import { counted, whole } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Bars } from "../parts/bars.js";
import { KindChoice } from "../parts/choices.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Entry } from "../parts/fields.js";
import { FINDING, Findings, OrderTabs, SaveFindings, firstSides, orderOf } from "../parts/findings.js";
import { Card, Count, Empty, Facts, Heading, Loaded } from "../parts/frame.js";
import { FUNNEL, Funnel } from "../parts/funnel.js";
import { GroupMap, PLACE } from "../parts/group-map.js";
import { Jobs } from "../parts/jobs.js";
import { PAGE, Pages } from "../parts/pages.js";
import { ReportButton } from "../parts/save.js";
import { SHARE, SentimentFigure } from "../parts/sentiment.js";
import { Upload } from "../parts/upload.js";

const TOTALS = `{
  status { postsScanned counts { claims statements } }
  ${FUNNEL}
  findings { totalCount }
  mentions { totalCount }
  sought: entities { totalCount }
  claimed: entities(where: { claimCount: { gt: 0 } }) { totalCount }
  claims(first: 8) { nodes { ${CLAIM} } }
}`;
const LEADING = `query ($findings: FindingWhere, $sort: [FindingSort!], $groups: EntityWhere) {
  findings(where: $findings, sort: $sort, first: 100) { nodes { ${FINDING} } }
  entities(where: $groups, sort: [{ scoredVoices: DESC }], first: 30) { nodes { id name ${PLACE} } }
}`;
const GROUPS = `query ($where: EntityWhere, $first: Int, $after: String) {
  entities(where: $where, sort: [{ voices: DESC }, { name: ASC }], first: $first, after: $after) {
    ${PAGE} nodes { id name voices claimCount sentimentShares { ${SHARE} } }
  }
}`;

const FEWEST_ON_THE_MAP = 3; // voices
const FINDINGS_SHOWN = 9;

/** Some of the first findings, in their order. Groups take turns, or the one most talked of would fill the list. */
function spread(findings) {
  const sides = firstSides(findings);
  const byGroup = Map.groupBy(sides, (finding) => finding.about.id);
  const turn = (finding) => byGroup.get(finding.about.id).indexOf(finding);
  const chosen = sides.toSorted((one, other) => turn(one) - turn(other)).slice(0, FINDINGS_SHOWN);
  return sides.filter((finding) => chosen.includes(finding));
}

/** Most groups have no claims, so those are listed only when they are looked for. */
const groupsLike = ({ group: contains, kind }) => ({
  ...whereOf({ kind }),
  ...(contains ? { OR: [{ name: { contains } }, { kind: { contains } }] } : { claimCount: { gt: 0 } }),
});

export default function Overview({ params, owner }) {
  const answer = useQuery(TOTALS);
  return html`
    <${Heading} title="What people claim about social groups">
      ${
        answer.data?.status.counts.claims > 0 &&
        html`
          <${ReportButton} />
        `
      }
    <//>
    <${Loaded} from=${answer}>
      ${(data) => html`
        ${
          data.status.counts.claims
            ? html`
                <${Summary} ...${data} params=${params} />
              `
            : html`
                <${Nothing} funnel=${data.funnel} />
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

function Summary({ status, funnel, findings, mentions, sought, claimed, claims, params }) {
  const count = (of, view, params) => html`
    <${Count} of=${of} href=${link(view, "", params)} />
  `;
  const figures = {
    findings: count(findings.totalCount, "findings"),
    claims: count(status.counts.claims, "search"),
    statements: count(status.counts.statements, "statements"),
    mentions: count(mentions.totalCount, "mentions"),
    [`of ${whole(sought.totalCount)} groups have claims`]: count(claimed.totalCount, "", { show: "groups" }),
    "posts read": status.postsScanned ? count(status.postsScanned, "read") : null,
  };
  return html`
    <div class="heading">
      <${Facts} large of=${figures} />
      <div class="fields few">
        <${Entry} type="search" label="Find a group" name="group" params=${params} />
        <${KindChoice} params=${params} />
      </div>
    </div>
    <${Leading} params=${params} />
    <${Groups} params=${params} />
    <div class="columns level">
      <${Card}
        title="Most repeated claims"
        note="Of all groups, by voices: an author, or a text that was copied, counts once"
      >
        <${Claims} claims=${claims.nodes} />
      <//>
      <${Funnel} funnel=${funnel} />
    </div>
  `;
}

function Leading({ params }) {
  const order = orderOf(params);
  const answer = useQuery(LEADING, {
    findings: params.group ? { about: groupsLike(params) } : whereOf({ kind: params.kind }),
    sort: [{ [order]: "DESC" }],
    groups: { ...groupsLike(params), scoredVoices: { gte: FEWEST_ON_THE_MAP } },
  });
  return html`
    <div class="columns level even">
      <${Card}
        title="Strongest findings"
        note="Each group's first, with the voices for and against"
        tools=${html`
          <${OrderTabs} params=${params} />
        `}
      >
        <${Loaded} from=${answer}>
          ${({ findings }) =>
            findings.nodes.length
              ? html`
                  <${Findings} findings=${spread(findings.nodes)} />
                  <div class="pages">
                    <span>
                      <a href=${link("findings", "", { kind: params.kind, sort: order === "z" && "z" })}>
                        All findings
                      </a>
                    </span>
                    <${SaveFindings} findings=${spread(findings.nodes)} />
                  </div>
                `
              : html`
                  <${Empty}>There are none about these groups.<//>
                `}
        <//>
      <//>
      <${Card}
        title="Warmth and competence"
        note="As posts portray the groups with most voices. Means by voice, with 95% intervals."
      >
        <${Loaded} from=${answer}>
          ${({ entities }) =>
            entities.nodes.length
              ? html`
                  <${GroupMap} groups=${entities.nodes} />
                `
              : html`
                  <${Empty}>A group needs ${FEWEST_ON_THE_MAP} voices to be placed.<//>
                `}
        <//>
      <//>
    </div>
  `;
}

function Groups({ params }) {
  const answer = usePaged(GROUPS, { where: groupsLike(params) }, { list: (data) => data.entities, size: 15 });
  const row = ({ id, name, voices, claimCount }) => ({
    label: name,
    value: voices,
    hint: counted(claimCount, "claim"),
    href: link("entity", id),
    counted: link("statements", "", { entity: id }),
  });
  function content({ entities: { nodes }, pages }) {
    const scored = nodes.filter((group) => group.claimCount);
    return html`
      <div class="columns level even">
        <${Card}
          title=${counted(pages.totalCount, "group")}
          wanted=${params.show === "groups"}
          note="By the voices that make claims about them. Open one to see what is said."
        >
          <${Bars} rows=${nodes.map(row)} measure="voices" />
          ${
            !nodes.length &&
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
    `;
  }
  return html`
    <${Loaded} from=${answer}>${content}<//>
  `;
}

function Nothing({ funnel }) {
  return html`
    <${Empty} title="There are no claims yet">
      ${prose`Add a file of posts below, or run <code>folkgraph ingest FILE</code>. To look around first,
        run <code>folkgraph demo</code>.`}
    <//>
    ${
      funnel &&
      html`
        <${Funnel} funnel=${funnel} />
      `
    }
  `;
}
