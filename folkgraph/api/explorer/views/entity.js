import { OF_PEOPLE, STANCES, whereOf } from "../lib/filters.js";
import { capitalized, counted, decimal, fromTo } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link, varied } from "../lib/route.js";
import { Bars } from "../parts/bars.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Tabs } from "../parts/controls.js";
import { FindingsByFacet } from "../parts/facets.js";
import { Chip, Choice, named } from "../parts/fields.js";
import { Card, Count, Empty, Facts, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { ReportButton } from "../parts/save.js";
import { SHARE, SentimentBar } from "../parts/sentiment.js";
import { Timeline } from "../parts/timeline.js";
import Missing from "./missing.js";

const SCORES = ["warmth", "competence", "harm"];

const QUERY = `query ($id: ID!, $sort: [AssociationSort!], $scoped: ClaimWhere, $where: ClaimWhere, $order: [ClaimSort!], $first: Int, $after: String) {
  entity(id: $id) {
    id name kind claimCount voices mentionCount subgroups { id name voices } communities(first: 200) { nodes { name } }
    ${SCORES.map((name) => `${name} ${name}Low ${name}High`).join(" ")}
    sentimentShares(where: $scoped) { ${SHARE} }
    claims(where: $where, sort: $order, first: $first, after: $after) {
      ${PAGE} nodes { ${CLAIM} }
    }
    predicates(where: $scoped, first: 8) { nodes { lemma claimCount harm } }
    associations(sort: $sort, where: { voices: { gte: 2 } }, first: 10) { nodes { term count voices z alpha pmi harm } }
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
  const within = { scope: params.scope ?? OF_PEOPLE, also: params.also, community: params.community };
  const where = whereOf({ ...within, predicate: params.predicate });
  const order = params.community && [{ matchingVoices: "DESC" }];
  const variables = { id, where, order, scoped: whereOf(within), sort: [{ [measure]: "DESC" }] };
  const answer = usePaged(QUERY, variables, { list: (data) => data.entity?.claims, size: 10 });
  return html`
    <${Loaded} from=${answer}>
      ${({ entity, pages }) =>
        entity
          ? html`
              <${Profile} entity=${entity} ...${{ params, within, measure, pages }} />
            `
          : html`
              <${Missing} what="group" why="The overview lists the groups of this workspace." />
            `}
    <//>
  `;
}

function Profile({ entity, params, within, measure, pages }) {
  const { id, claims } = entity;
  const chosen = { entity: id, also: params.also, community: params.community };
  const lead = prose`${capitalized(entity.kind)} ·
    <${Count} of=${entity.claimCount} one="claim" href=${link("search", "", { entity: id })} /> by
    <${Count} of=${entity.voices} one="voice" href=${link("statements", "", { entity: id })} /> in all`;
  const heading = html`
    <${Heading} title=${entity.name} lead=${lead}>
      <a class="button" href=${link("search", "", { ...within, entity: id })}>Search and download</a>
      <a class="button" href=${link("compare", "", { "a.entity": id })}>Compare</a>
      <a class="button" href=${link("graph", "", { from: `entity:${id}` })}>Show in the graph</a>
      ${
        entity.claimCount > 0 &&
        html`
          <${ReportButton} within=${chosen} />
        `
      }
    <//>
  `;
  const stances =
    entity.mentionCount > 0 &&
    html`
      <${Stances} within=${{ ...within, entity: id }} />
    `;
  if (!entity.claimCount) {
    return html`
      ${heading}
      <${Empty} title="No post makes a claim about this group">Add more posts on the overview.<//>
      ${stances}
    `;
  }
  const subgroups = entity.subgroups.map((other) => [other.id, `Who are also ${other.name}`]);
  const communities = named(entity.communities.nodes);
  const filter =
    params.predicate &&
    html`
      <${Chip} name="predicate">${params.predicate}<//>
    `;
  return html`
    ${heading}
    <div class="heading">
      <div class="row">
        <${Tabs}
          label="Scope"
          name="scope"
          value=${params.scope ?? ""}
          options=${{ "": "People and culture", state: "The state" }}
        />
      </div>
      <div class="fields few">
        ${
          subgroups.length > 0 &&
          html`
            <${Choice} label="Subgroup" name="also" params=${params} options=${subgroups} any="All" />
          `
        }
        ${
          communities.length > 1 &&
          html`
            <${Choice} label="Community" name="community" params=${params} options=${communities} any="All" />
          `
        }
      </div>
    </div>
    ${
      params.scope !== "state" &&
      html`
        <${FindingsByFacet} within=${chosen} />
      `
    }
    <div class="columns">
      <div class="stack">
        <${Card}
          title="Top claims"
          note="By the voices that make them"
          tools=${filter}
          shows=${params.predicate}
        >
          <${Claims} claims=${claims.nodes} within=${within} />
          ${
            !claims.totalCount &&
            html`
              <${Empty}>No claim matches. Choose another scope or predicate.<//>
            `
          }
          <${Pages} of=${pages} />
        <//>
        <${Timeline}
          entity=${id}
          within=${within}
          params=${params}
          mixed=${communities.length > 1 && !params.community}
        />
        ${stances}
      </div>
      <div class="stack">
        <${Portrayal} entity=${entity} />
        <${Card} title="Sentiment" note="Shares of its claims, with 95% intervals">
          <${SentimentBar} shares=${entity.sentimentShares} within=${{ ...within, entity: id }} />
        <//>
        <${Terms} entity=${id} terms=${entity.associations.nodes} measure=${measure} />
        <${Predicates} predicates=${entity.predicates.nodes} chosen=${params.predicate} />
      </div>
    </div>
  `;
}

function Portrayal({ entity }) {
  if (entity.warmth == null) return null;
  const score = (name) => [
    capitalized(name),
    prose`${decimal(entity[name])} <small>(${fromTo([entity[`${name}Low`], entity[`${name}High`]], decimal)})</small>`,
  ];
  return html`
    <${Card}
      title="Portrayal"
      note="Means by voice, with 95% intervals. Of all its claims but those on a state."
    >
      <${Facts} of=${Object.fromEntries(SCORES.map(score))} />
    <//>
  `;
}

function Terms({ entity, terms, measure }) {
  const rows = terms.map((row) => ({
    label: row.term,
    value: row[measure],
    harm: row.harm,
    hint: `Used ${counted(row.count, "time")}, by ${counted(row.voices, "voice")}`,
    href: link("search", "", { term: row.term, entity }),
  }));
  const tabs = html`
    <${Tabs} label="Measure" name="measure" value=${measure} options=${{ z: "z", alpha: "α", pmi: "PMI" }} />
  `;
  return html`
    <${Card} title="Associated terms" note="${MEASURES[measure]}. Of all its claims." tools=${tabs}>
      ${
        rows.length
          ? html`
              <${Bars} rows=${rows} measure=${measure} format=${decimal} />
            `
          : html`
              <${Empty}>No term is used by two voices yet. Add more posts.<//>
            `
      }
    <//>
  `;
}

function Stances({ within }) {
  const answer = useQuery(STANCE_COUNTS, { where: whereOf(within) });
  const rows = (counts) =>
    Object.entries(STANCES).map(([stance, label]) => ({
      label,
      value: counts[stance].totalCount,
      href: link("mentions", "", { ...within, stance }),
    }));
  return html`
    <${Card}
      title="Mentions"
      note="A post may voice a view without asserting it. Choose a stance to read them."
    >
      <div class="neutral">
        <${Loaded} from=${answer}>
          ${(counts) => html`
            <${Bars} rows=${rows(counts)} measure="mentions" />
          `}
        <//>
      </div>
    <//>
  `;
}

function Predicates({ predicates, chosen }) {
  const rows = predicates.map(({ lemma, claimCount, harm }) => ({
    label: lemma,
    harm,
    value: claimCount,
    current: lemma === chosen,
    href: varied({ predicate: lemma === chosen ? "" : lemma }),
  }));
  return html`
    <${Card} title="Claims by predicate" note="Choose one to narrow the top claims">
      <${Bars} rows=${rows} measure="claims" />
    <//>
  `;
}
