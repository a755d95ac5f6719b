// Results of the sandbox. They are worded as evidence about language use, which is all that a test gives.

import { decimal, probability } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Table } from "./frame.js";

export const HYPOTHESIS = "id name lift qValue triviality";
export const CAUTION = "A result is evidence about language use in these posts, never proof of a stereotype.";

/** The first stage of SPLITS!'s filter, as a HypothesisWhere and as a test. */
export const SUPPORTED = { qValue: { lt: 0.05 }, lift: { gt: 1 } };
export const isSupported = ({ qValue, lift }) => qValue < SUPPORTED.qValue.lt && lift > SUPPORTED.lift.gt;

export function Hypotheses({ hypotheses }) {
  const rows = hypotheses.map((each) => [
    html`
      <a class="plain" href=${link("hypothesis", each.id)}>${each.name}</a>
    `,
    isSupported(each) ? "Supported" : "Not supported",
    decimal(each.lift),
    probability(each.qValue),
    decimal(each.triviality),
  ]);
  return html`
    <${Table} label="Hypotheses" head=${["Hypothesis", "Result", "Lift", "q", "Triviality"]} rows=${rows} />
  `;
}
