import { CHOICES, whereOf } from "../lib/filters.js";
import { counted, day, decimal } from "../lib/format.js";
import { usePaged, useQuery, useReveal } from "../lib/hooks.js";
import { html, prose, useLayoutEffect } from "../lib/html.js";
import { currentRoute, go, link, varied } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Choice, Day, named } from "../parts/fields.js";
import { Bars, Card, Empty, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { TermScatter } from "../parts/term-scatter.js";

const TERMS = `query ($a: StatementWhere!, $b: StatementWhere!) {
  compare(a: $a, b: $b) {
    a { statements } b { statements }
    distinctive: terms(first: 100) { nodes { term countA countB z } }
    common: terms(first: 500, commonest: true) { nodes { term countA countB z } }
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
const FIELDS = ["entity", "community", "since", "until"];

export default function Compare({ params }) {
  const choices = useQuery(CHOICES);
  return html`
    <${Heading}
      title="Compare"
      lead="Which words set apart the claims about two groups, from two communities, or of two periods?"
    />
    <${Loaded} from=${choices}>
      ${(data) =>
        data.entities.nodes.length
          ? html`
              <${Comparison} params=${params} choices=${data} />
            `
          : html`
              <${Empty} title="There are no claims to compare">
                ${prose`Add posts on the <a href=${link("")}>overview</a>.`}
              <//>
            `}
    <//>
  `;
}

function Comparison({ params, choices }) {
  const [a, b] = sidesOf(params, choices.entities.nodes);
  const wheres = { a: whereOf(a.chosen), b: whereOf(b.chosen) };
  const answer = useQuery(TERMS, wheres);
  // Name both groups in the address, so that choosing one does not move the other.
  const settled = varied({ "a.entity": a.chosen.entity || "*", "b.entity": b.chosen.entity || "*" });
  useLayoutEffect(() => void (currentRoute().view === "compare" && location.replace(settled)), [settled]);
  const counts = answer.data?.compare;
  return html`
    <div class="columns even">
      ${[a, b].map(
        (side) => html`
          <${Side} side=${side} choices=${choices} statements=${counts?.[side.key].statements} />
        `,
      )}
    </div>
    <${Loaded} from=${answer}>
      ${({ compare }) => {
        if (a.name === b.name)
          return html`
            <${Empty} title="Both sides are the same">Choose another group, community or period for one.<//>
          `;
        if (!compare.a.statements || !compare.b.statements)
          return html`
            <${Empty} title="One side has no statements">
              Widen its dates, or choose another group or community.
            <//>
          `;
        const terms = new Map(
          [...compare.distinctive.nodes, ...compare.common.nodes].map((row) => [row.term, row]),
        );
        return html`
          <${Terms} terms=${[...terms.values()]} sides=${[a, b]} wheres=${wheres} chosen=${params.term} />
        `;
      }}
    <//>
  `;
}

/** A side whose group the address does not name gets one of the largest; `*` stands for every group. */
function sidesOf(params, entities) {
  const spare = entities
    .toSorted((one, other) => other.claimCount - one.claimCount)
    .filter(({ id }) => id !== params["a.entity"] && id !== params["b.entity"]);
  return ["a", "b"].map((key) => {
    const chosen = Object.fromEntries(FIELDS.map((field) => [field, params[`${key}.${field}`]]));
    chosen.entity = chosen.entity === "*" ? "" : (chosen.entity ?? spare.shift()?.id);
    const name = [
      entities.find(({ id }) => id === chosen.entity)?.name ?? (chosen.entity || "All groups"),
      chosen.community && `in ${chosen.community}`,
      chosen.since && `from ${day(chosen.since)}`,
      chosen.until && `until ${day(chosen.until)}`,
    ];
    return { key, chosen, tone: TONES[key], name: name.filter(Boolean).join(" ") };
  });
}

function Side({ side, choices, statements }) {
  const { key, chosen, tone, name } = side;
  const field = (field) => ({
    name: `${key}.${field}`,
    params: { [`${key}.${field}`]: field === "entity" ? chosen.entity || "*" : chosen[field] },
  });
  return html`
    <section class="card" aria-label="Side ${key.toUpperCase()}">
      <header>
        <h2>
          <span class="dot ${tone}"></span>
          ${name}
        </h2>
        <small>${statements != null && counted(statements, "statement")}</small>
      </header>
      <div class="fields">
        <${Choice}
          label="Group"
          ...${field("entity")}
          any=${null}
          options=${[["*", "All groups"], ...named(choices.entities.nodes)]}
        />
        <${Choice} label="Community" ...${field("community")} options=${named(choices.communities.nodes)} />
        <${Day} label="From" ...${field("since")} />
        <${Day} label="Until" ...${field("until")} />
      </div>
    </section>
  `;
}

function Terms({ terms, sides, wheres, chosen }) {
  const ranked = terms.toSorted((one, other) => other.z - one.z);
  const term = chosen ?? ranked[0]?.term;
  const behind = useReveal(chosen);
  const row = ({ term: label, z }) => ({
    label,
    value: Math.abs(z),
    href: varied({ term: label }),
    current: label === term,
  });
  const leaning = [ranked.filter(({ z }) => z > 0), ranked.filter(({ z }) => z < 0).reverse()];
  if (!term)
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
              <${Bars} rows=${leaning[place].slice(0, 6).map(row)} format=${decimal} />
            </div>
          `,
        )}
      <//>
    </div>
    <div class="columns even roomy" ref=${behind}>
      ${sides.map(
        (side) => html`
          <${Behind} key=${side.key + term} side=${side} wheres=${wheres} term=${term} />
        `,
      )}
    </div>
  `;
}

function Behind({ side, wheres, term }) {
  const list = (data) => data.compare.side.claims;
  const answer = usePaged(BEHIND(side.key), { ...wheres, term }, { list, size: 6, name: `${side.key}.page` });
  return html`
    <${Card} title="“${term}”: ${side.name}" note="Claims with a statement that uses the term">
      <${Loaded} from=${answer}>
        ${(data) =>
          list(data).totalCount
            ? html`
                <${Claims} claims=${list(data).nodes} />
                <${Pages} of=${data.pages} />
              `
            : html`
                <${Empty}>No statement on this side uses it.<//>
              `}
      <//>
    <//>
  `;
}
