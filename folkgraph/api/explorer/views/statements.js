// The rows behind a count of statements, posts or voices.

import { whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { GroupChoices, ScopeChoice } from "../parts/choices.js";
import { Chip } from "../parts/fields.js";
import { Filtered, Heading, Loaded } from "../parts/frame.js";
import { Matches, PAGE } from "../parts/pages.js";
import { PostFilters } from "../parts/post-filters.js";
import { SAYING, Sayings } from "../parts/sayings.js";

const QUERY = `query ($where: StatementWhere!, $first: Int, $after: String) {
  statements(where: $where, first: $first, after: $after) { ${PAGE} nodes { ${SAYING} } }
  posts(where: { statements: { some: $where } }) { totalCount }
  compare(a: $where, b: $where) { a { voices undatedPosts } }
}`;

/** A count may be of one claim's statements, or of those that express a trait, on one side or on either. */
function claimsOf({ claim, trait, holds, scope }) {
  const where = { ...whereOf({ scope }), ...(claim && { id: { eq: claim } }) };
  if (trait) where.traits = { some: { id: { eq: trait }, holds: holds && { eq: holds !== "no" } } };
  return Object.keys(where).length ? where : undefined;
}

export default function Statements({ params }) {
  const where = { ...whereOf({ ...params, scope: "" }), claim: claimsOf(params) };
  const answer = usePaged(QUERY, { where }, { list: (data) => data.statements, size: 15 });
  const chips = {
    claim: "Of one claim",
    term: `With the term “${params.term}”`,
    trait: `${params.holds === "no" ? "Against" : "With"} the trait “${params.trait}”`,
  };
  const filters = html`
    <div class="row">
      ${Object.entries(chips).map(
        ([name, text]) =>
          params[name] &&
          html`
            <${Chip} name=${name}>${text}<//>
          `,
      )}
    </div>
    <div class="fields">
      <${GroupChoices} params=${params} having="claimCount" />
      <${ScopeChoice} params=${params} />
      <${PostFilters} params=${params} />
    </div>
  `;
  return html`
    <${Heading} title="Statements" lead="The sentences that assert claims, as they were posted." />
    <${Filtered} filters=${filters}>
      <${Loaded} from=${answer}>
        ${({ statements, posts, compare: { a: all }, pages }) => html`
          <${Matches}
            title="${counted(statements.totalCount, "statement")} by ${counted(all.voices, "voice")} in ${counted(posts.totalCount, "post")}"
            undated=${all.undatedPosts}
            pages=${pages}
          >
            <${Sayings} sayings=${statements.nodes} explained />
          <//>
        `}
      <//>
    <//>
  `;
}
