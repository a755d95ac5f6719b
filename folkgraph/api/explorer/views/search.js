import { download, graphql, saveReport } from "../lib/api.js";
import { whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { submitting, useAction, usePaged } from "../lib/hooks.js";
import { html, prose, useState } from "../lib/html.js";
import { currentRoute, go, link, varied } from "../lib/route.js";
import { GroupChoices, ScopeChoice } from "../parts/choices.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Button, Tabs } from "../parts/controls.js";
import { Chip, Choice, Entry, plain } from "../parts/fields.js";
import { Filtered, Heading, Loaded, Problem } from "../parts/frame.js";
import { Matches, PAGE } from "../parts/pages.js";
import { PostFilters } from "../parts/post-filters.js";

const QUERY = `query (
  $query: String!, $by: SearchBy, $where: ClaimWhere, $sort: [ClaimSort!], $first: Int, $after: String
) {
  search(query: $query, by: $by, where: $where) {
    undatedPosts claims(sort: $sort, first: $first, after: $after) { ${PAGE} nodes { ${CLAIM} similarity } }
  }
}`;

const SELECTION = `query ($query: String!, $by: SearchBy, $where: ClaimWhere) {
  search(query: $query, by: $by, where: $where) { selection }
}`;

const ORDERS = {
  matchingSupport: "Most posts",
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
  graphml: "GraphML",
  gexf: "GEXF",
  "findings.csv": "Findings, CSV",
  "statements.csv": "Statements, CSV",
  "statements.parquet": "Statements, Parquet",
  report: "Report, HTML",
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
  "support",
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
  const nearest = by === "meaning" && params.q && !params.sort;
  const sort = nearest ? null : [{ [params.sort ?? "matchingVoices"]: "DESC" }];
  const answer = usePaged(
    QUERY,
    { ...searchOf(params), sort },
    { list: (data) => data.search.claims, size: 20 },
  );
  const thinking = by === "meaning" && params.q && answer.busy;
  const found = !answer.busy && answer.data ? counted(answer.data.search.claims.totalCount, "claim") : null;
  const filtered = Object.keys(whereOf(params)).length > 0;
  const clear =
    filtered &&
    html`
      <a href=${link("search", "", { q: params.q, by: params.by })}>Clear</a>
    `;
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
    <${Filtered}
      filters=${html`
        <${Filters} params=${params} />
      `}
      tools=${clear}
      found=${found}
      shows="${params.q} ${by}"
    >
      ${
        thinking &&
        html`
          <small class="loading" role="status">Searching. The first search by meaning loads a model…</small>
        `
      }
      <${Loaded} from=${answer}>
        ${({ search, pages }) => html`
          <${Results}
            found=${search.claims}
            undated=${search.undatedPosts}
            ...${{ pages, by, filtered, params }}
          />
        `}
      <//>
    <//>
  `;
}

function Results({ found, undated, pages, by, filtered, params }) {
  const scored = found.nodes[0]?.similarity != null;
  const otherWords = prose`, try fewer words, or <a href=${varied({ by: "meaning" })}>search by meaning</a>`;
  return html`
    <${Matches}
      title=${counted(found.totalCount, "claim")}
      note=${scored ? "The nearest in meaning, with their cosine similarity" : filtered && "Voices and posts are counted under the filters"}
      tools=${
        found.totalCount > 0 &&
        html`
          <${Download} />
        `
      }
      advice=${["Remove a filter", by === "words" && otherWords, "."]}
      ...${{ undated, pages }}
    >
      <${Claims} claims=${found.nodes} within=${params} />
    <//>
  `;
}

/** Saves what the address asks for now, which the list may not show yet. */
function Download() {
  const saving = useAction(async (chosen) => {
    const [format, table = "claims"] = chosen.format.split(".").reverse();
    const { search } = await graphql(SELECTION, searchOf(currentRoute().params));
    if (format === "report") return saveReport(search.selection);
    const where = JSON.stringify(search.selection);
    await download(`export?${new URLSearchParams({ format, table, where })}`, `${table}.${format}`);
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

function Filters({ params }) {
  const [unfolded] = useState(FOLDED.some((name) => params[name]));
  const choice = (name, label, options, any) => html`
    <${Choice} ...${{ name, label, options, any, params }} />
  `;
  const entry = (name, label, more) => html`
    <${Entry} ...${{ name, label, params, ...more }} />
  `;
  const chips = ["concept", "term"].filter((name) => params[name]);
  const count = { type: "number", min: 1 };
  const mean = ([name, [label, max]]) =>
    entry(name, `${label}, at least`, { type: "number", min: 0, max, step: "any" });
  return html`
    ${
      chips.length > 0 &&
      html`
        <div class="row">
          ${chips.map(
            (name) => html`
              <${Chip} name=${name}>With the ${name} “${params[name]}”<//>
            `,
          )}
        </div>
      `
    }
    <div class="fields">
      <${GroupChoices} params=${params} having="claimCount" />
      <${ScopeChoice} params=${params} />
      ${entry("predicate", "Predicate", { placeholder: "e.g. love" })}
      ${choice("sentiment", "Sentiment", plain("negative", "neutral", "positive"))}
      ${entry("voices", "Total voices, at least", count)}
      ${choice("sort", "Order", Object.entries(ORDERS), params.by === "meaning" ? "Nearest" : "Most voices")}
      <${PostFilters} params=${params} />
    </div>
    <details open=${unfolded}>
      <summary>More filters</summary>
      <div class="fields">
        ${choice("negated", "Negated", plain("yes", "no"))}
        ${choice("derivation", "Derivation", plain("singleton", "cluster"))}
        ${choice("mode", "Mode", plain("presupposed", "asserted", "imported"))}
        ${entry("support", "Total posts, at least", count)}
        ${entry("quantifier", "Quantifier", { placeholder: "e.g. most" })}
        ${entry("template", "Template", { placeholder: "Why do <SUB>" })}
        ${entry("authors", "Authors, at least", count)} ${entry("ratingCount", "Ratings, at least", count)}
        ${Object.entries(MEANS).map(mean)}
      </div>
    </details>
  `;
}
