import { graphql } from "../lib/api.js";
import { counted, whole } from "../lib/format.js";
import { submitting, useAction, usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { Button, Tabs } from "../parts/controls.js";
import { Choice, plain } from "../parts/fields.js";
import { Card, Empty, Heading, Loaded, Problem, Table } from "../parts/frame.js";
import { CAUTION, HYPOTHESIS, Hypotheses, SUPPORTED } from "../parts/hypotheses.js";
import { LiftScatter } from "../parts/lift-scatter.js";
import { PAGE, Paged } from "../parts/pages.js";

const POINTS = `query ($target: String, $topic: String, $origin: String) {
  splits { demographic topic posts }
  points: hypothesisPoints(target: $target, topic: $topic, origin: $origin) { id lift triviality qValue }
}`;
const RANKED = `query ($where: HypothesisWhere, $sort: [HypothesisSort!], $first: Int, $after: String) {
  hypotheses(where: $where, sort: $sort, first: $first, after: $after) { ${PAGE} nodes { ${HYPOTHESIS} } }
}`;
const TEST = "mutation ($one: HypothesisInput!) { testHypotheses(hypotheses: [$one]) { id } }";

const ORIGINS = ["user", "model", "data", "graph"];
const RANKINGS = {
  supported: {
    where: SUPPORTED,
    sort: [{ triviality: "ASC" }],
    note: "What the data supports, the least trivial first",
  },
  all: { where: {}, sort: [{ lift: "DESC" }], note: "The highest lift first" },
};

export default function Sandbox({ params, owner }) {
  const only = Object.fromEntries(
    ["target", "topic", "origin"].filter((name) => params[name]).map((name) => [name, params[name]]),
  );
  const answer = useQuery(POINTS, only);
  const lead = "Each hypothesis is a lexicon that one group may itself use more than another.";
  return html`
    <${Heading} title="Sandbox" lead="${lead} ${CAUTION}" />
    <${Loaded} from=${answer}>
      ${({ splits, points }) =>
        splits.length || points.id.length
          ? html`
              <${Results} ...${{ splits, points, only, params, owner }} />
            `
          : html`
              <${Nothing} />
            `}
    <//>
  `;
}

const Nothing = () => html`
  <${Empty} title="There are no splits yet">
    ${prose`Make some with <code>folkgraph splits build</code> or <code>folkgraph splits import</code>,
      then run <code>folkgraph splits test</code>.`}
  <//>
`;

function Results({ splits, points, only, params, owner }) {
  const sorted = (name) => [...new Set(splits.map((split) => split[name]))].sort();
  const [demographics, topics] = [sorted("demographic"), sorted("topic")];
  return html`
    <div class="fields">
      <${Choice} label="Target" name="target" params=${params} options=${plain(...demographics)} />
      <${Choice} label="Topic" name="topic" params=${params} options=${plain(...topics)} />
      <${Choice} label="Proposed by" name="origin" params=${params} options=${plain(...ORIGINS)} />
    </div>
    <div class=${owner ? "columns narrow-last level" : "stack"}>
      <${Figure} points=${points} />
      ${
        owner &&
        html`
          <${Try} demographics=${demographics} topics=${topics} />
        `
      }
    </div>
    <${Ranked} only=${only} show=${params.show === "all" ? "all" : "supported"} />
    <${Splits} splits=${splits} demographics=${demographics} topics=${topics} />
  `;
}

function Figure({ points }) {
  const size = counted(points.id.length, "hypothesis", "hypotheses");
  const advice = prose`Test some with <code>folkgraph splits test</code>, or remove a filter.`;
  return html`
    <${Card}
      title="Lift against triviality"
      note="${size}. The upper left is both strong and unexpected. Click a point to open it."
    >
      ${
        points.id.length
          ? html`
              <${LiftScatter} points=${points} />
            `
          : html`
              <${Empty}>${advice}<//>
            `
      }
    <//>
  `;
}

function Ranked({ only, show }) {
  const { sort, note } = RANKINGS[show];
  const where = {
    ...RANKINGS[show].where,
    ...Object.fromEntries(Object.entries(only).map(([name, eq]) => [name, { eq }])),
  };
  const answer = usePaged(RANKED, { where, sort }, { list: (data) => data.hypotheses, size: 10 });
  const tabs = html`
    <${Tabs} label="Show" name="show" value=${show} options=${{ supported: "Supported", all: "All" }} />
  `;
  return html`
    <${Card} title="Ranked hypotheses" note=${note} tools=${tabs}>
      <${Paged} from=${answer} none="None. Show all, or remove a filter.">
        ${({ hypotheses }) => html`
          <${Hypotheses} hypotheses=${hypotheses.nodes} />
        `}
      <//>
    <//>
  `;
}

function Try({ demographics, topics }) {
  const testing = useAction(async ({ lexicon, ...splits }) => {
    // The server separates terms by lines, semicolons and bars.
    const terms = lexicon.split(/[,，、]/);
    const { testHypotheses } = await graphql(TEST, { one: { ...splits, lexicon: terms } });
    go(link("hypothesis", testHypotheses[0].id));
  });
  const select = (label, name, options) => html`
    <label>
      <span>${label}</span>
      <select name=${name}>
        ${options.map(
          ([value, text]) => html`
            <option value=${value}>${text}</option>
          `,
        )}
      </select>
    </label>
  `;
  return html`
    <${Card} title="Test a lexicon">
      <form class="fields single" onSubmit=${submitting(testing.run)}>
        ${select("Does", "target", plain(...demographics))}
        <label>
          <span>use these terms</span>
          <textarea
            name="lexicon"
            rows="3"
            placeholder="One on each line, or separated by commas"
            required
          ></textarea>
        </label>
        ${select("more than", "contrast", [["*", "all the others"], ...plain(...demographics)])}
        ${select("on", "topic", plain(...topics))}
        <${Button} class="primary" off=${testing.busy}>${testing.busy ? "Testing…" : "Test"}<//>
      </form>
      <${Problem} error=${testing.error} />
    <//>
  `;
}

function Splits({ splits, demographics, topics }) {
  const posts = (topic, demographic) =>
    whole(splits.find((split) => split.topic === topic && split.demographic === demographic)?.posts);
  const rows = topics.map((topic) => [
    topic,
    ...demographics.map((demographic) => posts(topic, demographic)),
  ]);
  return html`
    <${Card} title="Splits" note="The number of posts by each demographic on each topic">
      <${Table} label="Posts" head=${["Topic", ...demographics]} rows=${rows} />
    <//>
  `;
}
