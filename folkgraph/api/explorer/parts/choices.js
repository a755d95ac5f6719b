// Menus of what the graph holds. Each stands for a parameter of the address.

import { NO_FACET, SCOPES } from "../lib/filters.js";
import { capitalized } from "../lib/format.js";
import { useKept } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Choice, named } from "./fields.js";

const GROUPS = `{
  entities(
    where: { OR: [{ claimCount: { gt: 0 } }, { mentionCount: { gt: 0 } }] }, sort: [{ name: ASC }], first: 1000
  ) { nodes { id name kind voices claimCount mentionCount findingCount } }
}`;
const FACETS =
  "{ traits(where: { claimCount: { gt: 0 } }, sort: [{ facet: ASC }], first: 1000) { nodes { facet } } }";

/** The groups of which something is said. */
export const useGroups = () => useKept(GROUPS);

const distinct = (values = []) =>
  [...new Set(values)]
    .filter(Boolean)
    .sort()
    .map((value) => [value, capitalized(value)]);

/** `having` names the count that a group must have to be offered. */
export function GroupChoices({ params, having }) {
  const groups = named(useGroups().data?.entities.nodes.filter((group) => group[having]));
  return html`
    <${Choice} label="Group" name="entity" params=${params} options=${groups} />
    <${Choice} label="Who are also" name="also" params=${params} options=${groups} />
  `;
}

export function KindChoice({ params }) {
  const kinds = useGroups().data?.entities.nodes.map((group) => group.claimCount && group.kind);
  return html`
    <${Choice} label="Kind of group" name="kind" params=${params} options=${distinct(kinds)} />
  `;
}

export function FacetChoice({ params }) {
  const facets = useKept(FACETS).data?.traits.nodes.map((trait) => trait.facet ?? NO_FACET);
  return html`
    <${Choice} label="Facet" name="facet" params=${params} options=${distinct(facets)} />
  `;
}

export const ScopeChoice = ({ params, name = "scope" }) => html`
  <${Choice} label="Scope" name=${name} params=${params} options=${Object.entries(SCOPES)} />
`;
