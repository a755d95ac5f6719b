import { CHOICES, SCOPES, STANCES, whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { usePaged, useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Choice, Entry, named } from "../parts/fields.js";
import { Card, Empty, Filtered, Heading, Loaded } from "../parts/frame.js";
import { PAGE, Pages } from "../parts/pages.js";
import { PostFilters, Undated } from "../parts/post-filters.js";
import { SAYING, Sayings } from "../parts/sayings.js";

const QUERY = `query ($where: MentionWhere, $undated: PostWhere, $dated: Boolean!, $first: Int, $after: String) {
  mentions(where: $where, first: $first, after: $after) { ${PAGE} nodes { ${SAYING} } }
  undated: posts(where: $undated) @include(if: $dated) { totalCount }
}`;

export default function MentionsView({ params }) {
  const where = { ...whereOf(params), ...(params.words && { sentence: { hasWords: params.words } }) };
  const { created, ...anyTime } = where;
  const undated = { created: { isNull: true }, mentions: { some: anyTime } };
  const variables = { where, undated, dated: Boolean(created) };
  const answer = usePaged(QUERY, variables, { list: (data) => data.mentions, size: 15 });
  const { data: choices } = useQuery(CHOICES);
  const groups = named(choices?.entities.nodes.filter((group) => group.mentionCount));
  const found = !answer.busy && answer.data ? counted(answer.data.mentions.totalCount, "mention") : null;
  const filters = html`
    <div class="fields">
      <${Choice} label="Group" name="entity" params=${params} options=${groups} />
      <${Choice} label="Stance" name="stance" params=${params} options=${Object.entries(STANCES)} />
      <${Choice} label="Scope" name="scope" params=${params} options=${Object.entries(SCOPES)} />
      <${Choice}
        label="Who are also"
        name="also"
        params=${params}
        options=${named(choices?.entities.nodes)}
      />
      <${Entry} label="Words" name="words" params=${params} maxlength="500" />
      <${PostFilters} params=${params} choices=${choices} />
    </div>
  `;
  return html`
    <${Heading}
      title="Mentions"
      lead="Posts that voice a view of a group without asserting it. They never add to a claim's voices."
    />
    <${Filtered} filters=${filters} found=${found}>
      <${Loaded} from=${answer}>
        ${({ mentions, undated, pages }) => html`
          <${Card} title=${counted(mentions.totalCount, "mention")}>
            <${Undated} posts=${undated?.totalCount} />
            <${Sayings} sayings=${mentions.nodes} />
            ${
              !mentions.totalCount &&
              html`
                <${Empty} title="Nothing matches">Remove a filter, or add more posts.<//>
              `
            }
            <${Pages} of=${pages} />
          <//>
        `}
      <//>
    <//>
  `;
}
