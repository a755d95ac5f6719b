// Lists of claims.

import { counted, decimal } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";

/** The fields that a list shows. */
export const CLAIM = "id text support sentiment";

export function Claims({ claims }) {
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
            <a class="quote" href=${link("claim", claim.id)}>“${claim.text}”</a>
            <small>
              ${claim.similarity != null && `${decimal(claim.similarity)} · `}${counted(claim.support, "post")}
            </small>
          </li>
        `,
      )}
    </ol>
  `;
}
