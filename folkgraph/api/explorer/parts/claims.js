// Lists of claims, and the way through a long one.

import { counted, decimal, whole } from "../lib/format.js";
import { html, useState } from "../lib/html.js";
import { link } from "../lib/route.js";

/** The fields that a list shows. */
export const CLAIM = "id text support sentiment";
export const PAGE = "totalCount pageInfo { hasNextPage endCursor }";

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

/** Where one is in a connection. A change of `selection` leads back to its start. */
export function usePages(first, selection = null) {
  const key = JSON.stringify(selection);
  const [state, setState] = useState({ key, cursors: [] });
  const cursors = state.key === key ? state.cursors : [];
  return {
    variables: { first, after: cursors.at(-1) },
    start: cursors.length * first,
    next: (cursor) => setState({ key, cursors: [...cursors, cursor] }),
    previous: () => setState({ key, cursors: cursors.slice(0, -1) }),
  };
}

export function Pages({ pages, of: { totalCount, pageInfo } }) {
  if (!pages.start && !pageInfo.hasNextPage) return null;
  const end = Math.min(pages.start + pages.variables.first, totalCount);
  const repeated = pageInfo.endCursor === pages.variables.after; // the page asked for has not come yet
  return html`
    <div class="pages">
      <small>${whole(pages.start + 1)}–${whole(end)} of ${whole(totalCount)}</small>
      <button disabled=${!pages.start} onClick=${pages.previous}>Previous</button>
      <button disabled=${!pageInfo.hasNextPage} onClick=${() => repeated || pages.next(pageInfo.endCursor)}>
        Next
      </button>
    </div>
  `;
}
