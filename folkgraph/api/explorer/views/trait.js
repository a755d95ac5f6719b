import Missing from "./missing.js";
import { graphql } from "../lib/api.js";
import { whereOf } from "../lib/filters.js";
import { capitalized, decimal, whole } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { SIDES, harmOf, sideOf } from "../lib/traits.js";
import { Bars } from "../parts/bars.js";
import { KindChoice } from "../parts/choices.js";
import { Final } from "../parts/controls.js";
import { FINDING, OrderTabs, findingsOf, isDistinctive, orderOf } from "../parts/findings.js";
import { Card, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Paged } from "../parts/pages.js";
import { Wording } from "../parts/veil.js";

const TRAIT = `query ($id: ID!, $where: FindingWhere) {
  trait(id: $id) { id facet origin ${SIDES} findings(where: $where, first: 1) { nodes { voices } } }
}`;
const SAID_OF = `query ($where: FindingWhere, $sort: [FindingSort!], $first: Int, $after: String) {
  findings(where: $where, sort: $sort, first: $first, after: $after) { ${PAGE} nodes { ${FINDING} } }
}`;
const REMOVE = "mutation ($id: ID!) { removeTrait(id: $id) { id } }";

const ORIGINS = {
  catalogue: "From the catalogue, which is the same in every workspace",
  emergent: "It emerged from this workspace's claims",
  own: "Added by this workspace's owner",
};

export default function Trait({ id, params, owner }) {
  const answer = useQuery(TRAIT, { id, where: whereOf({ kind: params.kind }) });
  const remove = () => graphql(REMOVE, { id }).then(() => go(link("traits")));
  const page = (trait) => html`
    <${Heading}
      above="Of whom it is said that they"
      title=${html`
        <${Wording} text=${trait.says} harm=${trait.saysHarm} />
      `}
      name="A trait"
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
    <div class="heading">
      <div class="row"><${OrderTabs} params=${params} /></div>
      <div class="fields few"><${KindChoice} params=${params} /></div>
    </div>
    <div class="columns even">
      ${[true, false].map(
        (holds) => html`
          <${Side} trait=${trait} holds=${holds} params=${params} />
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

function Side({ trait, holds, params }) {
  const where = { ...findingsOf({ trait: trait.id, kind: params.kind }), holds: { eq: holds } };
  const answer = usePaged(
    SAID_OF,
    { where, sort: [{ [orderOf(params)]: "DESC" }] },
    { list: (data) => data.findings, size: 15, name: `${holds ? "says" : "denies"}.page` },
  );
  const row = (finding) => ({
    label: finding.about.name + (isDistinctive(finding) ? " *" : ""),
    value: finding.voices,
    hint: `${whole(finding.against)} against; z = ${decimal(finding.z)}`,
    href: link("finding", finding.id, { side: "for" }),
  });
  const most = trait.findings.nodes[0]?.voices; // so that both sides have one scale
  return html`
    <${Card}
      title=${prose`They <${Wording} text=${sideOf(trait, holds)} harm=${harmOf(trait, holds)} />`}
      name=${holds ? "The trait" : "Its opposite"}
      note="Voices. * marks a group of which it is said more than of others."
    >
      <${Paged} from=${answer} none="It is said of no group.">
        ${({ findings }) => html`
          <div class=${holds ? "first" : "second"}>
            <${Bars} rows=${findings.nodes.map(row)} measure="voices" most=${most} />
          </div>
        `}
      <//>
    <//>
  `;
}
