import { SCOPES, STANCES, whereOf } from "../lib/filters.js";
import { capitalized, counted, decimal } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link, varied } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Chip } from "../parts/fields.js";
import { Bars, Card, Empty, Heading, Loaded, Tabs } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { SHARE, SentimentBar } from "../parts/sentiment.js";
import { Timeline } from "../parts/timeline.js";
import Missing from "./missing.js";

const QUERY = `query ($id: ID!, $sort: [AssociationSort!], $scoped: ClaimWhere, $where: ClaimWhere, $first: Int, $after: String) {
  entity(id: $id) {
    id name kind claimCount voices mentionCount sentimentShares(where: $scoped) { ${SHARE} }
    claims(where: $where, first: $first, after: $after) {
      ${PAGE} nodes { ${CLAIM} }
    }
    predicates(where: $scoped, first: 8) { nodes { lemma claimCount } }
    associations(sort: $sort, where: { voices: { gte: 2 } }, first: 10) { nodes { term count voices z alpha pmi } }
  }
}`;

const countOf = (stance) =>
  `${stance}: mentions(where: { AND: [$where, { stance: { eq: "${stance}" } }] }) { totalCount }`;
const STANCE_COUNTS = `query ($where: MentionWhere!) { ${Object.keys(STANCES).map(countOf)} }`;

const MEASURES = {
  z: "Log-odds z-score of voices, against all other groups",
  alpha: "StereoKG's α, which favours frequent words",
  pmi: "Pointwise mutual information, which favours rare words",
};

export default function Entity({ id, params }) {
  const measure = Object.hasOwn(MEASURES, params.measure) ? params.measure : "z";
  const where = whereOf({ scope: params.scope, predicate: params.predicate });
  const variables = { id, where, scoped: whereOf({ scope: params.scope }), sort: [{ [measure]: "DESC" }] };
  const answer = usePaged(QUERY, variables, { list: (data) => data.entity?.claims, size: 10 });
  return html`
    <${Loaded} from=${answer}>
      ${({ entity, pages }) =>
        entity
          ? html`
              <${Profile} entity=${entity} params=${params} measure=${measure} pages=${pages} />
            `
          : html`
              <${Missing} what="group" why="The overview lists the groups of this workspace." />
            `}
    <//>
  `;
}

function Profile({ entity, params, measure, pages }) {
  const { id, claims } = entity;
  const size = `${counted(entity.claimCount, "claim")} by ${counted(entity.voices, "voice")}`;
  const heading = html`
    <${Heading} title=${entity.name} lead="${capitalized(entity.kind)} · ${size}">
      <a class="button" href=${link("search", "", { entity: id, scope: params.scope })}>
        Search and download
      </a>
      <a class="button" href=${link("compare", "", { "a.entity": id })}>Compare</a>
      <a class="button" href=${link("graph", "", { from: `entity:${id}` })}>Show in the graph</a>
    <//>
  `;
  const stances =
    entity.mentionCount > 0 &&
    html`
      <${Stances} id=${id} scope=${params.scope} />
    `;
  if (!entity.claimCount) {
    return html`
      ${heading}
      <${Empty} title="No post makes a claim about this group">Add more posts on the overview.<//>
      ${stances}
    `;
  }
  const filter =
    params.predicate &&
    html`
      <${Chip} name="predicate">${params.predicate}<//>
    `;
  return html`
    ${heading}
    <div>
      <${Tabs}
        label="Scope"
        name="scope"
        value=${params.scope ?? ""}
        options=${{ "": "Every scope", ...SCOPES }}
      />
    </div>
    <div class="columns">
      <div class="stack">
        <${Card}
          title="Top claims"
          note="By the voices that make them"
          tools=${filter}
          shows=${params.predicate}
        >
          <${Claims} claims=${claims.nodes} />
          ${
            !claims.totalCount &&
            html`
              <${Empty}>No claim matches. Choose another scope or predicate.<//>
            `
          }
          <${Pages} of=${pages} />
        <//>
        <${Timeline} entity=${id} where=${whereOf({ scope: params.scope })} params=${params} />
      </div>
      <div class="stack">
        <${Card} title="Sentiment" note="Shares of its claims, with 95% intervals">
          <${SentimentBar} shares=${entity.sentimentShares} />
        <//>
        <${Terms} entity=${id} terms=${entity.associations.nodes} measure=${measure} scoped=${params.scope} />
        <${Predicates} predicates=${entity.predicates.nodes} chosen=${params.predicate} />
        ${stances}
      </div>
    </div>
  `;
}

function Terms({ entity, terms, measure, scoped }) {
  const rows = terms.map((row) => ({
    label: row.term,
    value: row[measure],
    hint: `Used ${counted(row.count, "time")}, by ${counted(row.voices, "voice")}`,
    href: link("search", "", { term: row.term, entity }),
  }));
  const tabs = html`
    <${Tabs} label="Measure" name="measure" value=${measure} options=${{ z: "z", alpha: "α", pmi: "PMI" }} />
  `;
  return html`
    <${Card}
      title="Associated terms"
      note="${MEASURES[measure]}${scoped ? ". Of every scope." : ""}"
      tools=${tabs}
    >
      ${
        rows.length
          ? html`
              <${Bars} rows=${rows} format=${decimal} />
            `
          : html`
              <${Empty}>No term is used by two voices yet. Add more posts.<//>
            `
      }
    <//>
  `;
}

function Stances({ id, scope }) {
  const answer = useQuery(STANCE_COUNTS, { where: whereOf({ entity: id, scope }) });
  const rows = (counts) =>
    Object.entries(STANCES).map(([stance, label]) => ({
      label,
      value: counts[stance].totalCount,
      href: link("mentions", "", { entity: id, scope, stance }),
    }));
  return html`
    <${Card}
      title="Mentions"
      note="A post may voice a view without asserting it. Choose a stance to read them."
    >
      <div class="neutral">
        <${Loaded} from=${answer}>
          ${(counts) => html`
            <${Bars} rows=${rows(counts)} />
          `}
        <//>
      </div>
    <//>
  `;
}

function Predicates({ predicates, chosen }) {
  const rows = predicates.map(({ lemma, claimCount }) => ({
    label: lemma,
    value: claimCount,
    current: lemma === chosen,
    href: varied({ predicate: lemma === chosen ? "" : lemma }),
  }));
  return html`
    <${Card} title="Claims by predicate" note="Choose one to narrow the top claims">
      <${Bars} rows=${rows} />
    <//>
  `;
}
