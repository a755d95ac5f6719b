import Missing from "./missing.js";
import { graphql } from "../lib/api.js";
import { KINDS_AND_FACETS } from "../lib/filters.js";
import { capitalized, decimal, whole } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { Bars } from "../parts/bars.js";
import { Final } from "../parts/controls.js";
import { sideOf } from "../parts/corrections.js";
import { Choice, distinct } from "../parts/fields.js";
import { FINDING, findingsOf, isDistinctive } from "../parts/findings.js";
import { Card, Empty, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";

const TRAIT = "query ($id: ID!) { trait(id: $id) { id name facet origin says denies } }";
const SAID_OF = `query ($where: FindingWhere, $first: Int, $after: String) {
  findings(where: $where, first: $first, after: $after) { ${PAGE} nodes { ${FINDING} } }
}`;
const REMOVE = "mutation ($id: ID!) { removeTrait(id: $id) { id } }";

const ORIGINS = {
  catalogue: "From the catalogue, which is the same in every workspace",
  emergent: "It emerged from this workspace's claims",
  own: "Added by this workspace's owner",
};

export default function Trait({ id, params, owner }) {
  const answer = useQuery(TRAIT, { id });
  const { data } = useQuery(KINDS_AND_FACETS);
  const remove = () => graphql(REMOVE, { id }).then(() => go(link("traits")));
  const page = (trait) => html`
    <${Heading}
      above="Of whom it is said that they"
      title="… ${trait.says}"
      lead="${capitalized(trait.facet ?? "no facet")}. ${ORIGINS[trait.origin]}."
    >
      <a class="button" href=${link("findings", "", { trait: id, kind: params.kind })}>Filter its findings</a>
      <a class="button" href=${link("graph", "", { from: `trait:${id}` })}>Show in the graph</a>
      ${
        owner &&
        trait.origin === "own" &&
        html`
          <${Final} act=${remove} sure="Yes, remove it">Remove<//>
        `
      }
    <//>
    <div class="fields few">
      <${Choice}
        label="Kind of group"
        name="kind"
        params=${params}
        options=${distinct(data?.entities.nodes, "kind")}
      />
    </div>
    <div class="columns even">
      ${[true, false].map(
        (holds) => html`
          <${Side} trait=${trait} holds=${holds} kind=${params.kind} />
        `,
      )}
    </div>
  `;
  return html`
    <${Loaded} from=${answer}>
      ${({ trait }) =>
        trait
          ? page(trait)
          : html`
              <${Missing} what="trait" why="The page of traits lists them." />
            `}
    <//>
  `;
}

function Side({ trait, holds, kind }) {
  const where = { ...findingsOf({ trait: trait.id, kind }), holds: { eq: holds } };
  const answer = usePaged(
    SAID_OF,
    { where },
    { list: (data) => data.findings, size: 15, name: `${holds ? "says" : "denies"}.page` },
  );
  const row = (finding) => ({
    label: finding.about.name + (isDistinctive(finding) ? " *" : ""),
    value: finding.voices,
    hint: `${whole(finding.against)} against; z = ${decimal(finding.z)}`,
    href: link("finding", finding.id, { side: "for" }),
  });
  return html`
    <${Card}
      title="… ${sideOf(trait, holds)}"
      note="By voices. * marks a group of which it is said more than of others."
    >
      <${Loaded} from=${answer}>
        ${({ findings, pages }) =>
          findings.totalCount
            ? html`
                <div class=${holds ? "first" : "second"}>
                  <${Bars} rows=${findings.nodes.map(row)} measure="voices" />
                </div>
                <${Pages} of=${pages} />
              `
            : html`
                <${Empty}>It is said of no group.<//>
              `}
      <//>
    <//>
  `;
}
