// Groups, linked through the traits that are said of them. A node's key is `kind:id`, or
// `opposite:id` for the side on which a trait does not hold.

import { graphql } from "./api.js";
import { SIDES, harmOf, sideOf } from "./traits.js";

const FINDINGS = `query ($where: FindingWhere, $first: Int) {
  findings(where: $where, first: $first) {
    nodes { id voices holds about { id name } ofTrait { id entityCount ${SIDES} } }
  }
}`;
const SHARED =
  "{ traits(where: { entityCount: { gte: 2 } }, sort: [{ voices: DESC }], first: 7) { nodes { id } } }";

const findings = async (where, first) => (await graphql(FINDINGS, { where, first })).findings.nodes;

/** Each further expansion of a node brings more. */
function findingsAround(key, times) {
  const [kind, id] = key.split(/:(.*)/);
  const field = { entity: "entity", trait: "trait", opposite: "trait" }[kind];
  return field ? findings({ [field]: { eq: id } }, 8 * times) : [];
}

/** The first of a trait's findings, on the side that has most voices. */
function commonerSide(ofTrait) {
  const lead = ofTrait.reduce((sum, { holds, voices }) => sum + (holds ? voices : -voices), 0);
  return ofTrait.filter(({ holds }) => (lead < 0 ? !holds : holds)).slice(0, 4);
}

async function sharedFindings() {
  const { nodes } = (await graphql(SHARED)).traits;
  if (!nodes.length) return findings({}, 20);
  return (
    await Promise.all(nodes.map(({ id }) => findings({ trait: { eq: id } }, 20).then(commonerSide)))
  ).flat();
}

/** Starts from one node, or else from the traits with most voices that groups share. */
export async function loadTraitNetwork(start, expanded) {
  const times = Map.groupBy([start, ...expanded].filter(Boolean), (key) => key);
  const around = [...times].map(([key, { length }]) => findingsAround(key, length));
  const [nodes, edges] = [new Map(), new Map()];
  for (const { id, voices, holds, about, ofTrait } of (
    await Promise.all([start ? [] : sharedFindings(), ...around])
  ).flat()) {
    const [source, target] = [`entity:${about.id}`, `${holds ? "trait" : "opposite"}:${ofTrait.id}`];
    nodes.set(source, { kind: "entity", key: source, ...about });
    nodes.set(target, {
      kind: "trait",
      key: target,
      id: ofTrait.id,
      name: sideOf(ofTrait, holds),
      harm: harmOf(ofTrait, holds),
      shared: ofTrait.entityCount,
    });
    edges.set(id, { source, target, voices, kind: "finding" });
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
