// The way through a long list, which `usePaged` loads.

import { whole } from "../lib/format.js";
import { reveal } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { go, varied } from "../lib/route.js";
import { Button } from "./controls.js";
import { Card, Empty, Loaded } from "./frame.js";
import { Undated } from "./post-filters.js";

/** The fields that a query selects of a paged list. */
export const PAGE = "totalCount pageInfo { hasNextPage endCursor }";

export function Pages({ of: { name, number, size, totalCount, more } }) {
  if (number === 1 && !more) return null;
  const turn = (to) => (event) => {
    // Someone who used the keyboard stays with the button.
    if (event.detail) reveal(event.currentTarget.closest(".card, main"));
    go(varied({ [name]: to > 1 ? to : "" }));
  };
  const [first, last] = [(number - 1) * size + 1, Math.min(number * size, totalCount)];
  return html`
    <div class="pages">
      <small aria-live="polite">${whole(first)}–${whole(last)} of ${whole(totalCount)}</small>
      <${Button} off=${number === 1} onClick=${turn(number - 1)}>Previous<//>
      <${Button} off=${!more} onClick=${turn(number + 1)}>Next<//>
    </div>
  `;
}

/** One page of what `usePaged` loaded, with the way to the others; or else `none`. */
export const Paged = ({ from, none, children }) => html`
  <${Loaded} from=${from}>
    ${(data) =>
      data.pages.totalCount
        ? html`
            ${children(data)}
            <${Pages} of=${data.pages} />
          `
        : html`
            <${Empty}>${none}<//>
          `}
  <//>
`;

/** The card of a list beside its filters. `undated` posts were left out by a filter on dates. */
export const Matches = ({
  pages,
  undated,
  advice = "Remove a filter, or add more posts.",
  children,
  ...card
}) => html`
  <${Card} ...${card}>
    <${Undated} posts=${undated} />
    ${
      pages.totalCount
        ? children
        : html`
            <${Empty} title="Nothing matches">${advice}<//>
          `
    }
    <${Pages} of=${pages} />
  <//>
`;
