import { download, graphql } from "../lib/api.js";
import { CHOICES, whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { reveal, submitting, useAction, usePaged, useQuery, useReveal } from "../lib/hooks.js";
import { html, prose, useState } from "../lib/html.js";
import { currentRoute, go, link, varied } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Chip, Choice, Day, Entry, named, plain } from "../parts/fields.js";
import { Button, Card, Empty, Heading, Loaded, Problem, Tabs } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";

const QUERY = `query (
  $query: String!, $by: SearchBy, $where: ClaimWhere, $sort: [ClaimSort!], $first: Int, $after: String
) {
  search(query: $query, by: $by, where: $where) {
    claims(sort: $sort, first: $first, after: $after) { ${PAGE} nodes { ${CLAIM} similarity } }
  }
}`;

const SELECTION = `query ($query: String!, $by: SearchBy, $where: ClaimWhere) {
  search(query: $query, by: $by, where: $where) { selection }
}`;

const ORDERS = {
  lastSeen: "Last seen",
  authors: "Most authors",
  negative: "Most negative",
  positive: "Most positive",
  ratingCount: "Most rated",
};
const FORMATS = {
  csv: "CSV",
  tsv: "TSV",
  parquet: "Parquet",
  ttl: "Turtle",
  nt: "N-Triples",
  jsonld: "JSON-LD",
};
const MEANS = {
  cohMean: ["Coherence", 2],
  comMean: ["Completeness", 2],
  domMean: ["Domain", 2],
  cr1Mean: ["Familiarity", 1],
  cr2Mean: ["Credibility", 4],
};
const FOLDED = [
  "derivation",
  "negated",
  "authors",
  "platform",
  "mode",
  "template",
  "quantifier",
  "ratingCount",
  ...Object.keys(MEANS),
];

const searchOf = (params) => ({
  query: params.q ?? "",
  by: params.by === "meaning" ? "MEANING" : "WORDS",
  where: whereOf(params),
});

export default function Search({ params }) {
  const by = params.by === "meaning" ? "meaning" : "words";
  const sort = params.sort ? [{ [params.sort]: "DESC" }] : null;
  const answer = usePaged(
    QUERY,
    { ...searchOf(params), sort },
    { list: (data) => data.search.claims, size: 20 },
  );
  const results = useReveal(`${params.q} ${by}`);
  const thinking = by === "meaning" && params.q && answer.busy;
  const count = answer.busy ? null : answer.data?.search.claims.totalCount;
  return html`
    <${Heading} title="Claims" />
    <form class="inquiry" role="search" onSubmit=${submitting(({ q }) => go(varied({ q })))}>
      <${Entry}
        type="search"
        name="q"
        params=${params}
        aria-label="Search claims"
        maxlength="500"
        placeholder=${by === "words" ? "Words that the claim holds" : "Describe it in your own words"}
      />
      <${Tabs}
        label="Search by"
        name="by"
        value=${by}
        options=${{ words: "By words", meaning: "By meaning" }}
      />
      <button class="primary">Search</button>
    </form>
    <div class="columns narrow-last">
      <div class="stack" ref=${results}>
        ${
          thinking &&
          html`
            <small class="loading" role="status">Searching. The first search by meaning loads a model…</small>
          `
        }
        <${Loaded} from=${answer}>
          ${({ search, pages }) => html`
            <${Results} found=${search.claims} pages=${pages} by=${by} />
          `}
        <//>
      </div>
      <${Filters} params=${params}>
        ${
          count != null &&
          html`
            <button class="primary narrow-only" onClick=${() => reveal(results.current)}>
              Show ${counted(count, "claim")}
            </button>
          `
        }
      <//>
    </div>
  `;
}

function Results({ found, pages, by }) {
  if (!found.totalCount) {
    return html`
      <${Card} title="0 claims">
        <${Empty} title="Nothing matches">
          Remove a
          filter${
            by === "words" &&
            prose`, try fewer words, or <a href=${varied({ by: "meaning" })}>search by meaning</a>`
          }.
        <//>
      <//>
    `;
  }
  const scored = found.nodes[0]?.similarity != null;
  return html`
    <${Card}
      title=${counted(found.totalCount, "claim")}
      note=${scored && "The nearest in meaning, with their cosine similarity"}
      tools=${html`
        <${Download} />
      `}
    >
      <${Claims} claims=${found.nodes} />
      <${Pages} of=${pages} />
    <//>
  `;
}

/** Saves what the address asks for now, which the list may not show yet. */
function Download() {
  const saving = useAction(async ({ format }) => {
    const { search } = await graphql(SELECTION, searchOf(currentRoute().params));
    const where = JSON.stringify(search.selection);
    await download(`export?${new URLSearchParams({ format, where })}`, `claims.${format}`);
  });
  return html`
    <form class="row" onSubmit=${submitting(saving.run)}>
      <${Problem} error=${saving.error} />
      <select name="format" aria-label="Format">
        ${Object.entries(FORMATS).map(
          ([format, name]) => html`
            <option value=${format}>${name}</option>
          `,
        )}
      </select>
      <${Button} off=${saving.busy}>Download<//>
    </form>
  `;
}

function Filters({ params, children }) {
  const { data } = useQuery(CHOICES);
  const [unfolded] = useState(FOLDED.some((name) => params[name]));
  const choice = (name, label, options, any) => html`
    <${Choice} ...${{ name, label, options, any, params }} />
  `;
  const entry = (name, label, more) => html`
    <${Entry} ...${{ name, label, params, ...more }} />
  `;
  const count = { type: "number", min: 1 };
  const mean = ([name, [label, max]]) =>
    entry(name, `${label}, at least`, { type: "number", min: 0, max, step: "any" });
  const clear =
    Object.keys(whereOf(params)).length > 0 &&
    html`
      <a href=${link("search", "", { q: params.q, by: params.by })}>Clear</a>
    `;
  return html`
    <${Card} title="Filters" tools=${clear}>
      ${
        params.concept &&
        html`
          <div class="row"><${Chip} name="concept">Concept: ${params.concept}<//></div>
        `
      }
      <div class="fields">
        ${choice("entity", "Group", named(data?.entities.nodes ?? []))}
        ${entry("predicate", "Predicate", { placeholder: "e.g. love" })}
        ${choice("sentiment", "Sentiment", plain("negative", "neutral", "positive"))}
        ${entry("support", "Posts, at least", count)}
        ${choice("community", "Community", named(data?.communities.nodes ?? []))}
        ${choice("sort", "Order", Object.entries(ORDERS), params.by === "meaning" ? "Nearest" : "Most posts")}
        <${Day} name="since" label="Posted from" params=${params} />
        <${Day} name="until" label="Posted until" params=${params} />
      </div>
      <details open=${unfolded}>
        <summary>More filters</summary>
        <div class="fields">
          ${choice("negated", "Negated", plain("yes", "no"))}
          ${choice("derivation", "Derivation", plain("singleton", "cluster"))}
          ${choice("mode", "Mode", plain("presupposed", "asserted", "imported"))}
          ${entry("platform", "Platform", { placeholder: "e.g. reddit" })}
          ${entry("quantifier", "Quantifier", { placeholder: "e.g. most" })}
          ${entry("template", "Template", { placeholder: "Why do <SUB>" })}
          ${entry("authors", "Authors, at least", count)} ${entry("ratingCount", "Ratings, at least", count)}
          ${Object.entries(MEANS).map(mean)}
        </div>
      </details>
      ${children}
    <//>
  `;
}
