// Lists of findings.

import { NO_FACET, ofPosts, whereOf } from "../lib/filters.js";
import { isClear } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { harmOf } from "../lib/traits.js";
import { FacetChoice, GroupChoices, KindChoice } from "./choices.js";
import { Tabs } from "./controls.js";
import { Chip, Entry } from "./fields.js";
import { Count } from "./frame.js";
import { PostFilters } from "./post-filters.js";
import { Save } from "./save.js";
import { Veiled } from "./veil.js";

/** The fields that a list shows. Its counts are those under the list's own filter. */
export const FINDING = `id text trait holds facet voices against mentions z q harm about { id name }
  ofTrait { saysHarm deniesHarm }`;

export const isDistinctive = (finding) => finding.z > 0 && isClear(finding);

/** Its sentence has the trait's words, which may be harsher than its own claims are. */
export const veilOf = ({ id, harm, holds, ofTrait }) => ({
  id,
  harm: Math.max(harm, harmOf(ofTrait, holds)),
});

/** A finding's sentence as a link, unless it is veiled. `within` are the parameters of the list's filter. */
export const FindingLink = ({ finding, within = {} }) => html`
  <${Veiled} of=${veilOf(finding)} hint="${finding.about.name}, ${finding.facet ?? NO_FACET}">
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

export const orderOf = (params) => (params.order === "z" ? "z" : "voices");

export const OrderTabs = ({ params }) => html`
  <${Tabs}
    label="Order"
    name="order"
    value=${orderOf(params)}
    options=${{ voices: "Most voices", z: "Most distinctive" }}
  />
`;

/** Of two findings that are each other's opposite, only the first: its count against stands for the other. */
export const firstSides = (findings) =>
  [...Map.groupBy(findings, ({ about, trait }) => `${about.id} ${trait}`).values()].map(([first]) => first);

/** Saves a figure of some findings. The data may be of `all` the pages of their list. */
export function SaveFindings({ findings, all = () => findings }) {
  const row = ({ about, ofTrait, ...finding }) => ({ group: about.name, ...finding });
  const tallies = findings.map(({ text, voices, against }) => ({
    label: text,
    left: voices,
    right: against,
  }));
  return html`
    <${Save}
      rows=${async () => (await all()).map(row)}
      draw=${(figures) => figures.tallyFigure(tallies, ["For", "Against"])}
    />
  `;
}

/** The filters of a list of findings. Rates can follow `onlyCommunity`, since the posts read are known by that. */
export const FindingFilters = ({ params, onlyCommunity, children }) => html`
  ${
    params.trait &&
    html`
      <div class="row"><${Chip} name="trait">Of the trait “${params.trait}”<//></div>
    `
  }
  <div class="fields">
    <${GroupChoices} params=${params} having="findingCount" />
    <${KindChoice} params=${params} />
    <${FacetChoice} params=${params} />
    <${Entry} label="Words" name="words" params=${params} maxlength="500" />
    <${Entry} label="Voices, at least" name="voices" params=${params} type="number" min="1" />
    ${children}
    <${PostFilters} params=${params} onlyCommunity=${onlyCommunity} />
  </div>
`;

/** The FindingWhere of those filters. */
export const findingsOf = (params) => ({
  ...whereOf(params),
  ...(params.trait && { trait: { eq: params.trait } }),
  ...(params.words && { text: { hasWords: params.words } }),
});
