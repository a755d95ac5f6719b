// A group's findings, by facet.

import { NO_FACET, whereOf } from "../lib/filters.js";
import { capitalized, counted } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Unfolding } from "./controls.js";
import { FINDING, Findings, SaveFindings, allVoices, firstSides } from "./findings.js";
import { Card, Empty, Loaded } from "./frame.js";

const QUERY = `query ($where: FindingWhere) {
  findings(where: $where, first: 200) { totalCount nodes { ${FINDING} } }
}`;
const IN_A_FACET = 4;
const ENOUGH = 12;
const FACETS_AT_FIRST = 6;

/** `within` names the group, and perhaps a subgroup or a community. The facet with most voices comes first. */
export function FindingsByFacet({ within }) {
  const answer = useQuery(QUERY, { where: whereOf(within) });
  function content({ findings: { totalCount, nodes } }) {
    if (!totalCount)
      return html`
        <${Empty}>None of its claims expresses a trait.<//>
      `;
    // One voice is an anecdote, and is shown only where there is little else.
    const repeated = nodes.filter((finding) => finding.voices > 1);
    const shown = firstSides(repeated.length >= ENOUGH ? repeated : nodes);
    const first = ([facet, findings]) => [facet, findings.slice(0, IN_A_FACET)];
    const total = ([, findings]) => findings.reduce((sum, finding) => sum + finding.voices, 0);
    const facets = [...Map.groupBy(shown, (finding) => finding.facet ?? NO_FACET)]
      .map(first)
      .sort((one, other) => total(other) - total(one));
    const most = Math.max(...nodes.map(allVoices));
    const sections = facets.map(
      ([facet, findings]) => html`
        <section key=${facet} aria-label=${facet}>
          <h3>
            <a class="plain" href=${link("findings", "", { ...within, facet })}>${capitalized(facet)} ›</a>
          </h3>
          <${Findings} findings=${findings} within=${within} most=${most} />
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
      <div class="pages">
        <span><a href=${link("findings", "", within)}>All ${counted(totalCount, "finding")}</a></span>
        <${SaveFindings} findings=${facets.slice(0, FACETS_AT_FIRST).flatMap(([, findings]) => findings)} />
      </div>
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
