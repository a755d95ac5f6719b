import { SCOPES, columnFilters, whereOf } from "../lib/filters.js";
import { counted, day, decimal } from "../lib/format.js";
import { usePaged, useQuery, useReveal } from "../lib/hooks.js";
import { html, prose, useLayoutEffect } from "../lib/html.js";
import { currentRoute, go, link, varied } from "../lib/route.js";
import { useVeil } from "../lib/veil.js";
import { Bars } from "../parts/bars.js";
import { ScopeChoice, useGroups } from "../parts/choices.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Choice, named } from "../parts/fields.js";
import { Card, Empty, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Paged } from "../parts/pages.js";
import { PostFilters, Undated } from "../parts/post-filters.js";
import { ScoreContrasts } from "../parts/score-contrasts.js";
import { TermScatter } from "../parts/term-scatter.js";
import { TraitContrasts } from "../parts/trait-contrasts.js";

const TERMS = `query ($a: StatementWhere!, $b: StatementWhere!) {
  compare(a: $a, b: $b) {
    a { statements voices undatedPosts } b { statements voices undatedPosts }
    distinctive: terms(first: 100) { nodes { term voicesA voicesB z harm } }
    common: terms(first: 500, commonest: true) { nodes { term voicesA voicesB z harm } }
  }
}`;

const BEHIND = (
  side,
) => `query ($a: StatementWhere!, $b: StatementWhere!, $term: String!, $first: Int, $after: String) {
  compare(a: $a, b: $b) {
    side: ${side} { claims(term: $term, first: $first, after: $after) { ${PAGE} nodes { ${CLAIM} } } }
  }
}`;

const TONES = { a: "first", b: "second" };
const SIGNS = { is: "=", min: "≥", max: "≤" };

export default function Compare({ params }) {
  const choices = useGroups();
  const claimed = (data) => data.entities.nodes.filter((group) => group.claimCount);
  return html`
    <${Heading}
      title="Compare"
      lead="Which findings and words set apart the claims of two groups, communities, sources, labels or periods?"
    />
    <${Loaded} from=${choices}>
      ${(data) =>
        claimed(data).length
          ? html`
              <${Comparison} params=${params} groups=${claimed(data)} />
            `
          : html`
              <${Empty} title="There are no claims to compare">
                ${prose`Add posts on the <a href=${link("")}>overview</a>.`}
              <//>
            `}
    <//>
  `;
}

function Comparison({ params, groups }) {
  const [a, b] = sidesOf(params, groups);
  const wheres = { a: whereOf(a.chosen), b: whereOf(b.chosen) };
  const answer = useQuery(TERMS, wheres);
  // Name both groups in the address, so that choosing one does not move the other.
  const settled = varied({ "a.entity": a.chosen.entity || "*", "b.entity": b.chosen.entity || "*" });
  useLayoutEffect(() => void (currentRoute().view === "compare" && location.replace(settled)), [settled]);
  const counts = answer.busy ? null : answer.data?.compare;
  return html`
    <div class="columns even level">
      ${[a, b].map(
        (side) => html`
          <${Side} ...${{ side, params, groups }} counts=${counts?.[side.key]} />
        `,
      )}
    </div>
    <${Loaded} from=${answer}>
      ${({ compare }) => {
        if (a.name === b.name)
          return html`
            <${Empty} title="Both sides are the same">Change a filter of one of them.<//>
          `;
        if (!compare.a.statements || !compare.b.statements)
          return html`
            <${Empty} title="One side has no statements">
              Remove one of its filters, or choose another group.
            <//>
          `;
        const terms = new Map(
          [...compare.distinctive.nodes, ...compare.common.nodes].map((row) => [row.term, row]),
        );
        return html`
          <div class="columns">
            <${TraitContrasts} sides=${[a, b]} wheres=${wheres} />
            <${ScoreContrasts} sides=${[a, b]} wheres=${wheres} />
          </div>
          <${Terms} terms=${[...terms.values()]} sides=${[a, b]} wheres=${wheres} chosen=${params.term} />
        `;
      }}
    <//>
  `;
}

/** A side whose group the address does not name gets one of the largest; `*` stands for every group. */
function sidesOf(params, entities) {
  const spare = entities
    .toSorted((one, other) => other.voices - one.voices)
    .filter(({ id }) => id !== params["a.entity"] && id !== params["b.entity"]);
  return ["a", "b"].map((key) => {
    const own = Object.entries(params).filter(([name]) => name.startsWith(`${key}.`));
    const chosen = Object.fromEntries(own.map(([name, value]) => [name.slice(2), value]));
    chosen.entity = chosen.entity === "*" ? "" : (chosen.entity ?? spare.shift()?.id);
    const name = [
      entities.find(({ id }) => id === chosen.entity)?.name ?? (chosen.entity || "All groups"),
      chosen.scope && `(${SCOPES[chosen.scope]?.toLowerCase()})`,
      chosen.community && `in ${chosen.community}`,
      chosen.source && `in ${chosen.source}`,
      chosen.platform && `on ${chosen.platform}`,
      ...columnFilters(chosen).map(([test, name, value]) => `with ${name} ${SIGNS[test]} ${value}`),
      chosen.since && `from ${day(chosen.since)}`,
      chosen.until && `until ${day(chosen.until)}`,
    ];
    return { key, chosen, tone: TONES[key], name: name.filter(Boolean).join(" ") };
  });
}

function Side({ side: { key, chosen, tone, name }, params, groups, counts }) {
  const entity = `${key}.entity`;
  return html`
    <section class="card" aria-label="Side ${key.toUpperCase()}">
      <header>
        <h2>
          <span class="dot ${tone}"></span>
          ${key.toUpperCase()}: ${name}
        </h2>
        <small>
          ${
            counts &&
            html`
              <a class="count" href=${link("statements", "", chosen)}>
                ${counted(counts.statements, "statement")} by ${counted(counts.voices, "voice")}
              </a>
            `
          }
        </small>
      </header>
      <div class="fields">
        <${Choice}
          label="Group"
          name=${entity}
          params=${{ [entity]: chosen.entity || "*" }}
          any=${null}
          options=${[["*", "All groups"], ...named(groups)]}
        />
        <${ScopeChoice} name="${key}.scope" params=${params} />
        <${PostFilters} params=${params} prefix="${key}." />
      </div>
      <${Undated} posts=${counts?.undatedPosts} />
    </section>
  `;
}

function Terms({ terms, sides, wheres, chosen }) {
  const ranked = terms.toSorted((one, other) => other.z - one.z);
  const isVeiled = useVeil();
  const term = chosen ?? ranked.find(({ term, harm }) => !isVeiled({ id: term, harm }))?.term;
  const behind = useReveal(chosen);
  const row = ({ term: label, z, harm }) => ({
    label,
    harm,
    value: Math.abs(z),
    href: varied({ term: label }),
    current: label === term,
  });
  const leaning = [ranked.filter(({ z }) => z > 0), ranked.filter(({ z }) => z < 0).reverse()];
  if (!terms.length)
    return html`
      <${Empty} title="There are no terms to compare">Widen either side.<//>
    `;
  return html`
    <div class="columns narrow-last level">
      <${Card}
        title="Terms"
        note="Click one for its claims. Within the grey band, |z| < 1.96, chance could explain the difference."
      >
        <${TermScatter}
          terms=${terms}
          names=${sides.map((side) => side.name)}
          chosen=${term}
          onPick=${(row) => go(varied({ term: row.term }))}
        />
      <//>
      <${Card} title="Most distinctive" note="By z-score">
        ${sides.map(
          (side, place) => html`
            <h3>${side.name}</h3>
            <div class=${side.tone}>
              <${Bars}
                rows=${leaning[place].slice(0, 6).map(row)}
                measure="z"
                most=${Math.max(ranked[0].z, -ranked.at(-1).z)}
                format=${decimal}
              />
            </div>
          `,
        )}
      <//>
    </div>
    <div class="columns even roomy" ref=${behind}>
      ${
        term &&
        sides.map(
          (side) => html`
            <${Behind}
              key=${side.key + term}
              side=${side}
              wheres=${wheres}
              term=${term}
              row=${terms.find((row) => row.term === term)}
            />
          `,
        )
      }
    </div>
  `;
}

function Behind({ side, wheres, term, row }) {
  const voices = row?.[`voices${side.key.toUpperCase()}`];
  const note = `${voices == null ? "Its uses" : `Used by ${counted(voices, "voice")}`} on this side, by claim`;
  const list = (data) => data.compare.side.claims;
  const answer = usePaged(BEHIND(side.key), { ...wheres, term }, { list, size: 6, name: `${side.key}.page` });
  return html`
    <${Card} title="“${term}”: ${side.name}" note=${note}>
      <${Paged} from=${answer} none="No statement on this side uses it.">
        ${(data) => html`
          <${Claims} claims=${list(data).nodes} within=${{ ...side.chosen, term }} />
        `}
      <//>
    <//>
  `;
}
