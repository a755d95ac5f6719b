// A group's findings, by facet.

import { whereOf } from "../lib/filters.js";
import { capitalized, counted } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Unfolding } from "./controls.js";
import { FINDING, Findings, allVoices } from "./findings.js";
import { Card, Empty, Loaded } from "./frame.js";

const QUERY = `query ($where: FindingWhere) {
  findings(where: $where, first: 200) { totalCount nodes { ${FINDING} } }
}`;
const IN_A_FACET = 4;
const FACETS_AT_FIRST = 6;

/** `within` names the group, and perhaps a subgroup. The facet with most voices comes first. */
export function FindingsByFacet({ within }) {
  const answer = useQuery(QUERY, { where: whereOf(within) });
  function content({ findings: { totalCount, nodes } }) {
    if (!totalCount)
      return html`
        <${Empty}>None of its claims expresses a trait.<//>
      `;
    const total = ([, findings]) => findings.reduce((sum, finding) => sum + finding.voices, 0);
    const facets = [...Map.groupBy(nodes, (finding) => finding.facet)].sort((a, b) => total(b) - total(a));
    const most = Math.max(...nodes.map(allVoices));
    const sections = facets.map(
      ([facet, findings]) => html`
        <section key=${facet} aria-label=${facet ?? "other"}>
          <h3>
            <a class="plain" href=${link("findings", "", { ...within, facet })}>
              ${capitalized(facet ?? "other")} ›
            </a>
          </h3>
          <${Findings} findings=${findings.slice(0, IN_A_FACET)} within=${within} most=${most} />
        </section>
      `,
    );
    return html`
      <div class="facets">${sections.slice(0, FACETS_AT_FIRST)}</div>
      ${
        sections.length > FACETS_AT_FIRST &&
        html`
          <${Unfolding} summary="Other facets">
            <div class="facets">${sections.slice(FACETS_AT_FIRST)}</div>
          <//>
        `
      }
      <a href=${link("findings", "", within)}>All ${counted(totalCount, "finding")}</a>
    `;
  }
  return html`
    <${Card}
      title="Findings"
      note="What posts say of the group and its culture, with the voices for and against"
    >
      <${Loaded} from=${answer}>${content}<//>
    <//>
  `;
}
