// The part of the graph that is drawn. A node's key is `kind:id`; expanding one brings in its neighbours.

import { graphql } from "./api.js";

const CLAIM =
  "id text object voices harm sentiment about { id name } concept { id name entityCount claimCount }";
const claimsOf = (count) => `claims(first: ${count}) { nodes { ${CLAIM} } }`;

const SHARED = `{
  concepts(where: { entityCount: { gte: 2 } }, sort: [{ entityCount: DESC }, { claimCount: DESC }], first: 6) {
    nodes { ${claimsOf(4)} }
  }
  ${claimsOf(10)}
}`;

/** The claims around a node. Each further expansion of an entity or a concept brings more. */
async function claimsAround(key, times) {
  const [kind, id] = key.split(/:(.*)/);
  if (kind === "claim") {
    const against = `contradictions(first: 8) { nodes { ${CLAIM} } }`;
    const { claim } = await graphql(
      `query ($id: ID!) { claim(id: $id) { ${CLAIM} concept { ${claimsOf(8)} } ${against} } }`,
      { id },
    );
    return claim ? [claim, ...claim.contradictions.nodes, ...(claim.concept?.claims.nodes ?? [])] : [];
  }
  if (kind !== "entity" && kind !== "concept") return [];
  const { node } = await graphql(`query ($id: ID!) { node: ${kind}(id: $id) { ${claimsOf(8 * times)} } }`, {
    id,
  });
  return node?.claims.nodes ?? [];
}

async function sharedClaims() {
  const { concepts, claims } = await graphql(SHARED);
  return concepts.nodes.length ? concepts.nodes.flatMap((concept) => concept.claims.nodes) : claims.nodes;
}

/** Starts from one node, or else from the concepts that most groups share. */
export async function loadNetwork(start, expanded) {
  const times = Map.groupBy([start, ...expanded].filter(Boolean), (key) => key);
  const around = [...times].map(([key, { length }]) => claimsAround(key, length));
  return networkOf((await Promise.all([start ? [] : sharedClaims(), ...around])).flat());
}

/** A claim's words between its group and its object, so that a path through it reads as its sentence. */
function middleOf({ text, object, about }) {
  const end = object ? text.toLowerCase().lastIndexOf(object.toLowerCase()) : -1;
  const start = text.startsWith(`${about.name} `) ? about.name.length : 0;
  // A long one loses its start, since the verb and its negation come last.
  return text
    .slice(start, end > start ? end : undefined)
    .trim()
    .replace(/^.+?\s(.{1,40})$/, (all, tail) => (all.length > 42 ? `…${tail}` : all));
}

function networkOf(claims) {
  const nodes = new Map();
  const edges = new Map();
  const add = (kind, id, data) =>
    nodes.set(`${kind}:${id}`, { ...data, kind, key: `${kind}:${id}`, id }).get(`${kind}:${id}`);
  const join = (source, target, kind) =>
    edges.set([source, target].sort().join(" "), { source, target, kind });
  for (const claim of claims) {
    const { about, concept, voices, harm, sentiment } = claim;
    const { key } = add("claim", claim.id, {
      name: claim.text,
      label: middleOf(claim),
      voices,
      harm,
      sentiment,
    });
    join(add("entity", about.id, { name: about.name }).key, key, "about");
    if (concept)
      join(
        key,
        add("concept", concept.id, {
          name: concept.name,
          harm,
          shared: concept.entityCount,
          claimCount: concept.claimCount,
        }).key,
        "object",
      );
    for (const other of claim.contradictions?.nodes ?? []) join(key, `claim:${other.id}`, "contradicts");
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
