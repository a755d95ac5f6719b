// Lists of findings.

import { CHOICES, KINDS_AND_FACETS, ofPosts, whereOf } from "../lib/filters.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Chip, Choice, Entry, distinct, named } from "./fields.js";
import { Count } from "./frame.js";
import { PostFilters } from "./post-filters.js";
import { Veiled } from "./veil.js";

/** The fields that a list shows. Its counts are those under the list's own filter. */
export const FINDING = "id text facet voices against z q harm about { id name }";

export const isDistinctive = ({ z, q }) => z > 0 && q != null && q < 0.05;

/** A finding's sentence as a link, unless it is veiled. `within` are the parameters of the list's filter. */
export const FindingLink = ({ finding, within = {} }) => html`
  <${Veiled} of=${finding} hint="${finding.about.name}, ${finding.facet ?? "other"}">
    <a class="quote" href=${link("finding", finding.id, ofPosts(within))}>${finding.text}</a>
  <//>
`;

export function Findings({ findings, within = {}, most = Math.max(...findings.map(allVoices)) }) {
  const side = (finding, side) => link("finding", finding.id, { ...ofPosts(within), side });
  const width = (voices) => ({ width: `${(100 * voices) / most}%` });
  return html`
    <ol class="list findings">
      ${findings.map(
        (finding) => html`
          <li key=${finding.id}>
            <div>
              <${FindingLink} finding=${finding} within=${within} />
              ${
                isDistinctive(finding) &&
                html`
                  <span class="tag" title="Said of this group more than of others, q < 0.05">
                    distinctive
                  </span>
                `
              }
            </div>
            <small>
              <span class="tally" aria-hidden="true">
                <span class="first" style=${width(finding.voices)}></span>
                <span class="second" style=${width(finding.against)}></span>
              </span>
              <${Count} of=${finding.voices} one="for" many="for" href=${side(finding, "for")} />
              ${" · "}
              <${Count} of=${finding.against} one="against" many="against" href=${side(finding, "against")} />
            </small>
          </li>
        `,
      )}
    </ol>
  `;
}

export const allVoices = (finding) => finding.voices + finding.against;

/** The filters of a list of findings. Rates can follow `onlyCommunity`, since the posts read are known by that. */
export function FindingFilters({ params, onlyCommunity, children }) {
  const { data: choices } = useQuery(CHOICES);
  const { data } = useQuery(KINDS_AND_FACETS);
  const groups = named(choices?.entities.nodes.filter((group) => group.findingCount));
  return html`
    ${
      params.trait &&
      html`
        <div class="row"><${Chip} name="trait">Of the trait “${params.trait}”<//></div>
      `
    }
    <div class="fields">
      <${Choice} label="Group" name="entity" params=${params} options=${groups} />
      <${Choice} label="Who are also" name="also" params=${params} options=${groups} />
      <${Choice}
        label="Kind of group"
        name="kind"
        params=${params}
        options=${distinct(data?.entities.nodes, "kind")}
      />
      <${Choice}
        label="Facet"
        name="facet"
        params=${params}
        options=${distinct(data?.traits.nodes, "facet")}
      />
      <${Entry} label="Words" name="words" params=${params} maxlength="500" />
      <${Entry} label="Voices, at least" name="voices" params=${params} type="number" min="1" />
      ${children}
      ${
        onlyCommunity
          ? html`
              <${Choice}
                label="Community"
                name="community"
                params=${params}
                options=${named(choices?.communities.nodes)}
              />
            `
          : html`
              <${PostFilters} params=${params} choices=${choices} />
            `
      }
    </div>
  `;
}

/** The FindingWhere of those filters. */
export const findingsOf = (params) => ({
  ...whereOf(params),
  ...(params.trait && { trait: { eq: params.trait } }),
  ...(params.words && { text: { hasWords: params.words } }),
});
