import { capitalized, counted, decimal, whole } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link, varied } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Chip } from "../parts/fields.js";
import { Bars, Card, Empty, Heading, Loaded, Tabs } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { SHARES, SentimentBar } from "../parts/sentiment.js";
import { Timeline } from "../parts/timeline.js";
import Missing from "./missing.js";

const QUERY = `query ($id: ID!, $sort: [AssociationSort!], $where: ClaimWhere, $first: Int, $after: String) {
  entity(id: $id) {
    id name kind claimCount statementCount ${SHARES}
    claims(where: $where, sort: [{ support: DESC }], first: $first, after: $after) {
      ${PAGE} nodes { ${CLAIM} }
    }
    predicates(first: 8) { nodes { lemma claimCount } }
    associations(sort: $sort, where: { count: { gte: 2 } }, first: 10) { nodes { term count z alpha pmi } }
  }
}`;

const MEASURES = {
  z: "Log-odds z-score against all other groups",
  alpha: "StereoKG's α, which favours frequent words",
  pmi: "Pointwise mutual information, which favours rare words",
};

export default function Entity({ id, params }) {
  const measure = Object.hasOwn(MEASURES, params.measure) ? params.measure : "z";
  const where = params.predicate ? { predicate: { eq: params.predicate } } : null;
  const variables = { id, where, sort: [{ [measure]: "DESC" }] };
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
  const size = `${counted(entity.claimCount, "claim")} from ${counted(entity.statementCount, "statement")}`;
  const heading = html`
    <${Heading} title=${entity.name} lead="${capitalized(entity.kind)} · ${size}">
      <a class="button" href=${link("search", "", { entity: id })}>Search and download</a>
      <a class="button" href=${link("compare", "", { "a.entity": id })}>Compare</a>
      <a class="button" href=${link("graph", "", { from: `entity:${id}` })}>Show in the graph</a>
    <//>
  `;
  if (!entity.claimCount) {
    return html`
      ${heading}
      <${Empty} title="No post makes a claim about this group">Add more posts on the overview.<//>
    `;
  }
  const filter =
    params.predicate &&
    html`
      <${Chip} name="predicate">${params.predicate}<//>
    `;
  return html`
    ${heading}
    <div class="columns">
      <div class="stack">
        <${Card}
          title="Top claims"
          note="By the number of posts that make them"
          tools=${filter}
          shows=${params.predicate}
        >
          <${Claims} claims=${claims.nodes} />
          ${
            !claims.totalCount &&
            html`
              <${Empty}>No claim has this predicate. Choose another from the list.<//>
            `
          }
          <${Pages} of=${pages} />
        <//>
        <${Timeline} entity=${id} params=${params} />
      </div>
      <div class="stack">
        <${Card} title="Sentiment" note="Shares of its claims, with 95% intervals">
          <${SentimentBar} shares=${entity.sentimentShares} />
        <//>
        <${Terms} entity=${id} terms=${entity.associations.nodes} measure=${measure} />
        <${Predicates} predicates=${entity.predicates.nodes} chosen=${params.predicate} />
      </div>
    </div>
  `;
}

function Terms({ entity, terms, measure }) {
  const rows = terms.map((row) => ({
    label: row.term,
    value: row[measure],
    hint: `Used ${whole(row.count)} times`,
    href: link("search", "", { q: row.term, entity }),
  }));
  const tabs = html`
    <${Tabs} label="Measure" name="measure" value=${measure} options=${{ z: "z", alpha: "α", pmi: "PMI" }} />
  `;
  return html`
    <${Card} title="Associated terms" note=${MEASURES[measure]} tools=${tabs}>
      ${
        rows.length
          ? html`
              <${Bars} rows=${rows} format=${decimal} />
            `
          : html`
              <${Empty}>No term occurs twice yet. Add more posts.<//>
            `
      }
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
