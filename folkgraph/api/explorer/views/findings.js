import { counted } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Choice } from "../parts/fields.js";
import { FINDING, FindingFilters, Findings, SaveFindings, findingsOf } from "../parts/findings.js";
import { Filtered, Heading, Loaded } from "../parts/frame.js";
import { Matches, PAGE } from "../parts/pages.js";

const QUERY = `query ($where: FindingWhere, $sort: [FindingSort!], $first: Int, $after: String) {
  findings(where: $where, sort: $sort, first: $first, after: $after) { ${PAGE} nodes { ${FINDING} } }
  undatedFindingPosts(where: $where)
}`;

const ORDERS = {
  z: "Most distinctive",
  against: "Most against",
  mentions: "Most mentioned",
  harm: "Most harmful",
};

export default function FindingsView({ params }) {
  const variables = { where: findingsOf(params), sort: params.sort && [{ [params.sort]: "DESC" }] };
  const answer = usePaged(QUERY, variables, { list: (data) => data.findings, size: 20 });
  const found = !answer.busy && answer.data ? counted(answer.data.findings.totalCount, "finding") : null;
  const filters = html`
    <${FindingFilters} params=${params}>
      <${Choice}
        label="Order"
        name="sort"
        params=${params}
        options=${Object.entries(ORDERS)}
        any="Most voices"
      />
    <//>
  `;
  return html`
    <${Heading}
      title="Findings"
      lead="What is said of each group, by how many voices, and how many say the opposite or reject it."
    />
    <${Filtered} filters=${filters} found=${found}>
      <${Loaded} from=${answer}>
        ${({ findings, undatedFindingPosts, pages }) => html`
          <${Matches}
            title=${counted(findings.totalCount, "finding")}
            undated=${undatedFindingPosts}
            pages=${pages}
          >
            <${Findings} findings=${findings.nodes} within=${params} />
            <${SaveFindings} findings=${findings.nodes} all=${pages.all} />
          <//>
        `}
      <//>
    <//>
  `;
}
