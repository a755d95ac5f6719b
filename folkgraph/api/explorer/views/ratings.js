import { graphql } from "../lib/api.js";
import { counted, day, decimal, percent, whole } from "../lib/format.js";
import { reloadAll, useAction, useInterval, usePaged } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { Button, Final } from "../parts/controls.js";
import { Card, Empty, Estimate, Heading, Loaded, Problem, Table } from "../parts/frame.js";
import { PAGE, Paged, Pages } from "../parts/pages.js";

const STUDIES = `query ($first: Int, $after: String) {
  studies(first: $first, after: $after) {
    ${PAGE} nodes {
      number open rubric items scales { name title span } people: report(kind: PERSON) models: report(kind: MODEL)
    }
  }
}`;

const HIDDEN = `query ($first: Int, $after: String) {
  hiddenClaims(first: $first, after: $after) { ${PAGE} nodes { id text reason created } }
}`;
const RESTORE = "mutation ($id: ID!) { restoreClaim(id: $id) { id } }";
const CLOSE = "mutation ($number: Int!) { closeStudy(number: $number) { open } }";

const ROWS = {
  singleton: "Singletons",
  cluster: "Clusters",
  catalogue: "Catalogue",
  emergent: "Emergent",
  own: "Own",
  all: "All",
};
const AGREEMENT = { observed: "Observed agreement", alpha: "Krippendorff's α" };

export default function Ratings({ owner }) {
  const answer = usePaged(STUDIES, {}, { list: (data) => data.studies, size: 3 });
  useInterval(answer.reload, 3000); // the rating of a repeat or of a hypothesis publishes no new graph
  return html`
    <${Heading} title="Ratings" lead="What raters make of a random sample of the claims." />
    <${Loaded} from=${answer}>
      ${({ studies, pages }) => html`
        ${studies.nodes.map(
          (study) => html`
            <${Study} key=${study.number} ...${study} owner=${owner} />
          `,
        )}
        ${
          !studies.totalCount &&
          html`
            <${HowTo} />
          `
        }
        <${Pages} of=${pages} />
      `}
    <//>
    ${
      owner &&
      html`
        <${Hidden} />
      `
    }
  `;
}

const HowTo = () => html`
  <${Card} title="There is no study yet" note="Three commands measure the quality of this graph">
    <ol class="list">
      <li>
        <code>folkgraph rate sample sheet.csv --size 100</code>
        <small>Draws singletons and clusters in equal numbers, with hidden repeats.</small>
      </li>
      <li>
        <code>folkgraph rate link Ann</code>
        <small>
          Prints a personal link for rating in the browser. Or send the sheet, and read it back with rate
          import.
        </small>
      </li>
      <li>
        <code>folkgraph rate report</code>
        <small>Gives means, the success rate and agreement. They appear here too.</small>
      </li>
    </ol>
  <//>
`;

function Study({ number, open, rubric, items, scales, people, models, owner }) {
  const reports = Object.entries({ people, models }).filter(([, report]) => report);
  const close = () => graphql(CLOSE, { number }).then(reloadAll);
  const closer =
    open &&
    owner &&
    html`
      <${Final} act=${close} leaves sure="Yes, end its links and publish its ratings">Close the study<//>
    `;
  const state = open ? "Open: only the workspace's owner sees its ratings." : "Closed.";
  function nothing() {
    if (!open) return "Nobody rated it.";
    if (!owner) return "Its results appear when it is closed, so that they sway no rater.";
    return prose`Nobody has rated it yet. Invite a rater with <code>folkgraph rate link NAME --study ${number}</code>.`;
  }
  return html`
    <${Card} title="Study ${number}: ${rubric}" note="${counted(items, "item")}. ${state}" tools=${closer}>
      ${reports.map(
        ([who, report]) => html`
          <${Report} who=${who} report=${report} scales=${scales} />
        `,
      )}
      ${
        !reports.length &&
        html`
          <${Empty}>${nothing()}<//>
        `
      }
    <//>
  `;
}

function Report({ who, report, scales }) {
  const success = "success_rate" in report.all;
  const estimate = (value, interval, format) => html`
    <${Estimate} ...${{ value, interval, format }} />
  `;
  const last = (cell) => (success ? [cell] : []);
  const head = [
    "Sample",
    "Items",
    ...scales.map(
      ({ name, title, span }) => html`
        ${title}
        <small>${name}, ${span}</small>
      `,
    ),
    ...last("Success"),
  ];
  const means = Object.keys(ROWS)
    .filter((key) => report[key])
    .map((key) => {
      const row = report[key];
      const cells = scales.map(({ name }) => estimate(row.means[name], row.intervals[name], decimal));
      return [
        ROWS[key],
        whole(row.items),
        ...cells,
        ...last(estimate(row.success_rate, row.success_interval, percent)),
      ];
    });
  const agreement = Object.entries(AGREEMENT).map(([key, label]) => [
    label,
    "",
    ...scales.map(({ name }) => decimal(report.agreement[name][key])),
    ...last(""),
  ]);
  const raters = report.raters.map((row) => [
    row.rater,
    whole(row.items),
    whole(row.repeats),
    decimal(row.consistency),
  ]);
  const note = `Means with 95% intervals.${success ? " Success is COH, COM and DOM all above 1." : ""}`;
  return html`
    <div>
      <h3>Rated by ${who}</h3>
      <small>${note}</small>
    </div>
    <${Table} label="Results" head=${head} rows=${[...means, ...agreement]} />
    <details>
      <summary>Consistency of ${counted(raters.length, "rater")} on the repeats</summary>
      <${Table} label="Raters" head=${["Rater", "Items", "Repeats", "Consistency"]} rows=${raters} />
    </details>
  `;
}

function Hidden() {
  const answer = usePaged(HIDDEN, {}, { list: (data) => data.hiddenClaims, size: 10, name: "hidden.page" });
  const restoring = useAction((id) => graphql(RESTORE, { id }).then(answer.reload));
  const entry = ({ id, text, reason, created }) => html`
    <li class="heading" key=${id}>
      <div>
        <span class="quote">“${text}”</span>
        <small>${reason} · ${day(created)}</small>
      </div>
      <${Button} leaves onClick=${() => restoring.run(id)}>Restore<//>
    </li>
  `;
  return html`
    <${Card} title="Hidden claims" note="Left out of the graph, exports and corpora. Only you see this list.">
      <${Problem} error=${restoring.error} />
      <${Paged} from=${answer} none="None. A wrong claim can be hidden on its page.">
        ${({ hiddenClaims }) => html`
          <ol class="list">
            ${hiddenClaims.nodes.map(entry)}
          </ol>
        `}
      <//>
    <//>
  `;
}
