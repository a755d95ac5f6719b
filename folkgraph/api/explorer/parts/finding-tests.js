// From what is said of a group to how the group itself talks.

import { graphql } from "../lib/api.js";
import { useAction, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Button } from "./controls.js";
import { Card, Problem } from "./frame.js";
import { CAUTION, HYPOTHESIS, Hypotheses } from "./hypotheses.js";

const TESTED = `query ($id: String) {
  hypotheses(where: { claim: { finding: { eq: $id } } }, sort: [{ qValue: ASC }], first: 6) { nodes { ${HYPOTHESIS} } }
}`;
const TEST = "mutation ($id: ID!) { testFinding(finding: $id) { id } }";

export function FindingTests({ id, owner }) {
  const answer = useQuery(TESTED, { id });
  const testing = useAction(() => graphql(TEST, { id }).then(answer.reload));
  const results = answer.data?.hypotheses.nodes ?? [];
  if (!owner && !results.length) return null;
  return html`
    <${Card} title="How the group itself talks" note=${CAUTION}>
      ${
        results.length > 0 &&
        html`
          <${Hypotheses} hypotheses=${results} />
        `
      }
      ${
        owner &&
        html`
          <${Button} off=${testing.busy} onClick=${testing.run}>
            ${testing.busy ? "Testing…" : "Test it in the sandbox"}
          <//>
        `
      }
      <${Problem} error=${testing.error ?? answer.error} />
    <//>
  `;
}
