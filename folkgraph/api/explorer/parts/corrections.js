// The owner's word on traits: correcting what a claim expresses, and adding a trait.

import { graphql } from "../lib/api.js";
import { reloadAll, submitting, useAction, useInterval, useQuery } from "../lib/hooks.js";
import { html, useState } from "../lib/html.js";
import { link } from "../lib/route.js";
import { sideOf } from "../lib/traits.js";
import { Button, Unfolding } from "./controls.js";
import { Card, Problem } from "./frame.js";
import { Veiled } from "./veil.js";

const CORRECT = `mutation ($claim: ID!, $trait: ID!, $holds: Boolean) {
  correctTrait(claim: $claim, trait: $trait, holds: $holds) { id }
}`;
const ADD = `mutation ($says: String!, $denies: String, $facet: String, $examples: [String!], $opposites: [String!]) {
  addTrait(says: $says, denies: $denies, facet: $facet, examples: $examples, opposites: $opposites) { id job { id } }
}`;
const JOB = "query ($id: ID!) { job(id: $id) { state stage error } }";
const TRAITS = `{
  traits(where: { OR: [{ NOT: { origin: { eq: "emergent" } } }, { entityCount: { gt: 1 } }] }, first: 1000) {
    nodes { id says denies }
  }
}`;

/** With `holds` null, the claim does not express the trait. */
export const correctTrait = (claim, trait, holds) =>
  graphql(CORRECT, { claim, trait, holds }).then(reloadAll);

export function ClaimTraits({ claim, owner }) {
  const correcting = useAction((trait, holds) => correctTrait(claim.id, trait, holds));
  const traits = claim.traits.nodes;
  const findings = new Map(claim.findings.nodes.map((finding) => [finding.trait, finding.id]));
  const entry = (trait) => html`
    <li class="pages" key=${trait.id}>
      <${Veiled} of=${claim}>
        <a href=${findings.has(trait.id) ? link("finding", findings.get(trait.id)) : link("trait", trait.id)}>
          … ${sideOf(trait)}
        </a>
      <//>
      ${
        owner &&
        html`
          <${Button} off=${correcting.busy} onClick=${() => correcting.run(trait.id, !trait.holds)}>
            Other side
          <//>
          <${Button} leaves off=${correcting.busy} onClick=${() => correcting.run(trait.id, null)}>Remove<//>
        `
      }
    </li>
  `;
  return html`
    <${Card}
      title="Traits"
      note=${traits.length ? "What it was taken to say" : "It was taken to express none"}
    >
      <ul class="list">
        ${traits.map(entry)}
      </ul>
      <${Problem} error=${correcting.error} />
      ${
        owner &&
        html`
          <${Unfolding} summary="It expresses another trait"><${TraitPicker} claim=${claim.id} /><//>
          <${Unfolding} summary="Make a new trait of it"><${NewTrait} example=${claim.text} /><//>
        `
      }
    <//>
  `;
}

function TraitPicker({ claim }) {
  const { data } = useQuery(TRAITS);
  const sides = new Map(
    data?.traits.nodes.flatMap((trait) =>
      [true, false].map((holds) => [sideOf(trait, holds), [trait.id, holds]]),
    ),
  );
  const adding = useAction(async ({ side }) => {
    if (!sides.has(side.trim())) throw new Error("choose one of the list, or make a new trait");
    await correctTrait(claim, ...sides.get(side.trim()));
  });
  return html`
    <form class="inquiry" onSubmit=${submitting(adding.run)}>
      <input
        name="side"
        list="sides"
        aria-label="Trait"
        placeholder="e.g. are punctual"
        autocomplete="off"
        required
      />
      <datalist id="sides">
        ${[...sides.keys()].map(
          (side) => html`
            <option value=${side} />
          `,
        )}
      </datalist>
      <${Button} off=${adding.busy || !data}>Assign<//>
      <${Problem} error=${adding.error} />
    </form>
  `;
}

export function NewTrait({ example }) {
  const [added, setAdded] = useState(null);
  const adding = useAction(async ({ says, denies, facet, examples, opposites }) => {
    const lines = (text) =>
      text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    const fields = {
      says,
      denies: denies || null,
      facet: facet || null,
      examples: lines(examples),
      opposites: lines(opposites),
    };
    setAdded((await graphql(ADD, fields)).addTrait);
  });
  return html`
    <form class="fields single" onSubmit=${submitting(adding.run)}>
      <label>
        <span>They…</span>
        <input name="says" placeholder="e.g. love gardening" required />
      </label>
      <label>
        <span>Or, on the other side, they…</span>
        <input name="denies" placeholder="e.g. do not love gardening" />
      </label>
      <label>
        <span>Facet</span>
        <input name="facet" placeholder="e.g. customs" />
      </label>
      <label>
        <span>Examples, one on each line</span>
        <textarea name="examples" rows="3" defaultValue=${example}></textarea>
      </label>
      <label>
        <span>Examples of the other side</span>
        <textarea name="opposites" rows="2"></textarea>
      </label>
      <${Button} class="primary" off=${adding.busy}>Add the trait<//>
      <${Problem} error=${adding.error} />
      ${
        added &&
        html`
          <${Assigning} key=${added.job.id} trait=${added.id} job=${added.job.id} />
        `
      }
    </form>
  `;
}

/** Finding a new trait's claims needs the models, so a worker does it. */
function Assigning({ trait, job }) {
  const answer = useQuery(JOB, { id: job });
  const { state = "queued", error } = answer.data?.job ?? {};
  useInterval(answer.reload, ["done", "failed"].includes(state) ? 60_000 : 700);
  if (state === "failed")
    return html`
      <${Problem} error=${new Error(error)} />
    `;
  return html`
    <small role="status">
      ${
        state === "done"
          ? html`
              <a href=${link("trait", trait)}>Open the new trait</a>
            `
          : `Added. The search for its claims is ${state}.`
      }
    </small>
  `;
}
