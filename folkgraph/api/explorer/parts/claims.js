// Lists of claims.

import { ofPosts } from "../lib/filters.js";
import { counted, decimal } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Veiled } from "./veil.js";

/** The fields that a list shows. Its counts are those under the list's own filter. */
export const CLAIM = "id text entity scope sentiment harm matchingVoices matchingSupport";

/** `within` are the parameters that the counts were taken under. `tools` gives what follows a claim. */
export function Claims({ claims, within = {}, tools }) {
  // What is said of "Black women" is a claim under each of the two groups.
  const twins = Map.groupBy(claims, (claim) => claim.text);
  return html`
    <ol class="list claims">
      ${claims.map(
        (claim) => html`
          <li key=${claim.id}>
            <span
              class="dot ${claim.sentiment}"
              role="img"
              aria-label=${claim.sentiment}
              title=${claim.sentiment}
            ></span>
            <div>
              <${Veiled} of=${claim} hint=${claim.entity}>
                <a class="quote" href=${link("claim", claim.id)}>“${claim.text}”</a>
              <//>
              ${
                twins.get(claim.text).length > 1 &&
                html`
                  <span class="tag">under ${claim.entity}</span>
                `
              }
              ${
                claim.scope &&
                claim.scope !== "people" &&
                html`
                  <span class="tag" title="Scope">${claim.scope}</span>
                `
              }
            </div>
            <small>
              ${claim.similarity != null && `${decimal(claim.similarity)} · `}
              <a
                class="count"
                href=${link("statements", "", { ...ofPosts(within), term: within.term, claim: claim.id })}
              >
                ${counted(claim.matchingVoices, "voice")}
                ${
                  claim.matchingSupport !== claim.matchingVoices &&
                  html`
                    <br />
                    ${` in ${counted(claim.matchingSupport, "post")}`}
                  `
                }
              </a>
            </small>
            ${tools?.(claim)}
          </li>
        `,
      )}
    </ol>
  `;
}
