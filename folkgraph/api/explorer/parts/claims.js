// Lists of claims.

import { counted, decimal } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";

/** The fields that a list shows. Its counts are those under the list's own filter. */
export const CLAIM = "id text entity scope sentiment matchingVoices matchingSupport";

export function Claims({ claims }) {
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
              <a class="quote" href=${link("claim", claim.id)}>“${claim.text}”</a>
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
              ${claim.similarity != null && `${decimal(claim.similarity)} · `}${counted(claim.matchingVoices, "voice")}
              ${
                claim.matchingSupport !== claim.matchingVoices &&
                html`
                  <br />
                  ${` in ${counted(claim.matchingSupport, "post")}`}
                `
              }
            </small>
          </li>
        `,
      )}
    </ol>
  `;
}
