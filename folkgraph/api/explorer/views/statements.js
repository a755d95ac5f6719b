// The rows behind a count of statements, posts or voices.

import { CHOICES, SCOPES, whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Chip, Choice, named } from "../parts/fields.js";
import { Card, Filtered, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { PostFilters, Undated } from "../parts/post-filters.js";
import { SAYING, Sayings } from "../parts/sayings.js";

const QUERY = `query ($where: StatementWhere!, $first: Int, $after: String) {
  statements(where: $where, first: $first, after: $after) { ${PAGE} nodes { ${SAYING} } }
  posts(where: { statements: { some: $where } }) { totalCount }
  compare(a: $where, b: $where) { a { voices undatedPosts } }
}`;

/** A count may be of one claim's statements, or of those that put a group on one side of a trait. */
function claimsOf({ claim, trait, holds, scope }) {
  const where = { ...whereOf({ scope }), ...(claim && { id: { eq: claim } }) };
  if (trait) where.traits = { some: { id: { eq: trait }, holds: { eq: holds !== "no" } } };
  return Object.keys(where).length ? where : undefined;
}

export default function Statements({ params }) {
  const where = { ...whereOf({ ...params, scope: "" }), claim: claimsOf(params) };
  const answer = usePaged(QUERY, { where }, { list: (data) => data.statements, size: 15 });
  const { data: choices } = useQuery(CHOICES);
  const groups = named(choices?.entities.nodes.filter((group) => group.claimCount));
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
      <${Choice} label="Group" name="entity" params=${params} options=${groups} />
      <${Choice} label="Who are also" name="also" params=${params} options=${groups} />
      <${Choice} label="Scope" name="scope" params=${params} options=${Object.entries(SCOPES)} />
      <${PostFilters} params=${params} choices=${choices} />
    </div>
  `;
  return html`
    <${Heading} title="Statements" lead="The sentences that assert claims, as they were posted." />
    <${Filtered} filters=${filters}>
      <${Loaded} from=${answer}>
        ${({ statements, posts, compare: { a: all }, pages }) => html`
          <${Card}
            title="${counted(statements.totalCount, "statement")} by ${counted(all.voices, "voice")} in ${counted(posts.totalCount, "post")}"
          >
            <${Undated} posts=${all.undatedPosts} />
            <${Sayings} sayings=${statements.nodes} explained />
            <${Pages} of=${pages} />
          <//>
        `}
      <//>
    <//>
  `;
}
