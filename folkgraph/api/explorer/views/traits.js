import { graphql } from "../lib/api.js";
import { OF_PEOPLE, whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { reloadAll, useAction, usePaged } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";
import { SIDES, harmOf, sideOf } from "../lib/traits.js";
import { Bars } from "../parts/bars.js";
import { FacetChoice, KindChoice } from "../parts/choices.js";
import { Button, Unfolding } from "../parts/controls.js";
import { NewTrait } from "../parts/corrections.js";
import { Entry } from "../parts/fields.js";
import { Card, Heading, Loaded, Problem } from "../parts/frame.js";
import { Matrix } from "../parts/matrix.js";
import { PAGE, Paged, Pages } from "../parts/pages.js";
import { Wording } from "../parts/veil.js";

const TRAITS = `query ($where: TraitWhere, $first: Int, $after: String) {
  traits(where: $where, sort: [{ voices: DESC }], first: $first, after: $after) { ${PAGE} nodes { id ${SIDES} voices entityCount } }
}`;
const CORRECTIONS = `query ($first: Int, $after: String) {
  corrections(first: $first, after: $after) { ${PAGE} nodes { claim text trait holds } }
}`;
/** Most of the catalogue may be unused, so that is listed only when it is looked for. */
const SAID_OR_OWN = { OR: [{ voices: { gt: 0 } }, { origin: { eq: "own" } }] };
const UNDO = "mutation ($claim: ID!, $trait: ID!) { undoCorrection(claim: $claim, trait: $trait) { id } }";

export default function Traits({ params, owner }) {
  return html`
    <${Heading} title="Traits" lead="What can be said of any group. Each has two sides." />
    <div class="fields few">
      <${KindChoice} params=${params} />
      <${FacetChoice} params=${params} />
    </div>
    <${Matrix} params=${params} />
    <div class=${owner ? "columns" : "stack"}>
      <${List} params=${params} />
      ${
        owner &&
        html`
          <div class="stack">
            <${Card} title="Add a trait" note="It is looked for in every claim, and survives rebuilds">
              <${NewTrait} />
            <//>
            <${Corrections} />
          </div>
        `
      }
    </div>
  `;
}

function List({ params }) {
  const worded = { OR: ["says", "denies"].map((side) => ({ [side]: { hasWords: params.words } })) };
  const where = { ...whereOf({ facet: params.facet }), ...(params.words ? worded : SAID_OR_OWN) };
  const answer = usePaged(TRAITS, { where }, { list: (data) => data.traits, size: 15 });
  const side = (trait, holds) => html`
    <${Wording} text=${sideOf(trait, holds)} harm=${harmOf(trait, holds)}>
      <a class="plain" href=${link("trait", trait.id)}>${sideOf(trait, holds)}</a>
    <//>
  `;
  const row = (trait) => ({
    label: `${trait.says} / ${trait.denies}`,
    shown: html`
      <span>${side(trait, true)} / ${side(trait, false)}</span>
    `,
    value: trait.voices,
    hint: `Said of ${counted(trait.entityCount, "group")}`,
    counted: link("statements", "", { trait: trait.id, scope: OF_PEOPLE }),
  });
  return html`
    <${Card} title="All traits" note="By the voices on either side, about groups of any kind">
      <${Entry}
        type="search"
        name="words"
        params=${params}
        aria-label="Find a trait"
        placeholder="Find a trait"
      />
      <${Paged} from=${answer} none="No trait matches.">
        ${({ traits }) => html`
          <${Bars} rows=${traits.nodes.map(row)} measure="voices" />
        `}
      <//>
    <//>
  `;
}

function Corrections() {
  const answer = usePaged(
    CORRECTIONS,
    {},
    { list: (data) => data.corrections, size: 10, name: "corrections.page" },
  );
  const undoing = useAction((claim, trait) => graphql(UNDO, { claim, trait }).then(reloadAll));
  const verdict = (holds) => (holds == null ? "does not express" : holds ? "expresses" : "denies");
  const entry = ({ claim, text, trait, holds }) => html`
    <li class="pages" key=${claim + trait}>
      <div>
        ${prose`<a class="quote" href=${link("claim", claim)}>“${text ?? claim}”</a> <small>${verdict(holds)} ${trait}</small>`}
      </div>
      <${Button} leaves onClick=${() => undoing.run(claim, trait)}>Undo<//>
    </li>
  `;
  return html`
    <${Card} title="Your corrections" note="Make one on the page of a claim or a finding">
      <${Problem} error=${undoing.error} />
      <${Loaded} from=${answer}>
        ${({ corrections, pages }) =>
          corrections.totalCount > 0 &&
          html`
            <${Unfolding} summary=${counted(corrections.totalCount, "correction")}>
              <ol class="list">
                ${corrections.nodes.map(entry)}
              </ol>
              <${Pages} of=${pages} />
            <//>
          `}
      <//>
    <//>
  `;
}
