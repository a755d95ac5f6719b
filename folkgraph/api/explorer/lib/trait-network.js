// Groups, linked through the traits that are said of them. A node's key is `kind:id`.

import { graphql } from "./api.js";

const FINDINGS = `query ($where: FindingWhere, $first: Int) {
  findings(where: $where, first: $first) {
    nodes { id voices holds about { id name } ofTrait { id says entityCount } }
  }
}`;
const SHARED =
  "{ traits(where: { entityCount: { gte: 2 } }, sort: [{ voices: DESC }], first: 7) { nodes { id } } }";

const findings = async (where, first) => (await graphql(FINDINGS, { where, first })).findings.nodes;

/** Each further expansion of a node brings more. */
function findingsAround(key, times) {
  const [kind, id] = key.split(/:(.*)/);
  return ["entity", "trait"].includes(kind) ? findings({ [kind]: { eq: id } }, 8 * times) : [];
}

async function sharedFindings() {
  const { nodes } = (await graphql(SHARED)).traits;
  if (!nodes.length) return findings({}, 20);
  return (await Promise.all(nodes.map(({ id }) => findings({ trait: { eq: id } }, 4)))).flat();
}

/** Starts from one node, or else from the traits with most voices that groups share. */
export async function loadTraitNetwork(start, expanded) {
  const times = Map.groupBy([start, ...expanded].filter(Boolean), (key) => key);
  const around = [...times].map(([key, { length }]) => findingsAround(key, length));
  const [nodes, edges] = [new Map(), new Map()];
  for (const { id, voices, holds, about, ofTrait } of (
    await Promise.all([start ? [] : sharedFindings(), ...around])
  ).flat()) {
    const [source, target] = [`entity:${about.id}`, `trait:${ofTrait.id}`];
    nodes.set(source, { kind: "entity", key: source, ...about });
    nodes.set(target, {
      kind: "trait",
      key: target,
      id: ofTrait.id,
      name: ofTrait.says,
      shared: ofTrait.entityCount,
    });
    edges.set(id, { source, target, voices, kind: holds ? "holds" : "contradicts" });
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
