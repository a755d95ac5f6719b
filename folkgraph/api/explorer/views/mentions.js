import { STANCES, whereOf } from "../lib/filters.js";
import { counted } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { GroupChoices, ScopeChoice } from "../parts/choices.js";
import { Choice, Entry } from "../parts/fields.js";
import { Filtered, Heading, Loaded } from "../parts/frame.js";
import { Matches, PAGE } from "../parts/pages.js";
import { PostFilters } from "../parts/post-filters.js";
import { SAYING, Sayings } from "../parts/sayings.js";

const QUERY = `query ($where: MentionWhere, $undated: PostWhere, $dated: Boolean!, $first: Int, $after: String) {
  mentions(where: $where, first: $first, after: $after) { ${PAGE} nodes { ${SAYING} harm } }
  undated: posts(where: $undated) @include(if: $dated) { totalCount }
}`;

export default function MentionsView({ params }) {
  const where = { ...whereOf(params), ...(params.words && { sentence: { hasWords: params.words } }) };
  const { created, ...anyTime } = where;
  const undated = { created: { isNull: true }, mentions: { some: anyTime } };
  const variables = { where, undated, dated: Boolean(created) };
  const answer = usePaged(QUERY, variables, { list: (data) => data.mentions, size: 15 });
  const found = !answer.busy && answer.data ? counted(answer.data.mentions.totalCount, "mention") : null;
  const filters = html`
    <div class="fields">
      <${GroupChoices} params=${params} having="mentionCount" />
      <${Choice} label="Stance" name="stance" params=${params} options=${Object.entries(STANCES)} />
      <${ScopeChoice} params=${params} />
      <${Entry} label="Words" name="words" params=${params} maxlength="500" />
      <${PostFilters} params=${params} />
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
          <${Matches}
            title=${counted(mentions.totalCount, "mention")}
            undated=${undated?.totalCount}
            pages=${pages}
          >
            <${Sayings} sayings=${mentions.nodes} />
          <//>
        `}
      <//>
    <//>
  `;
}
