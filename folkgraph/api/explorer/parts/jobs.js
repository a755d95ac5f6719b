import { graphql } from "../lib/api.js";
import { capitalized, counted, day } from "../lib/format.js";
import { useAction, useInterval, usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Button } from "./controls.js";
import { Card, Empty, Loaded, Problem } from "./frame.js";
import { PAGE, Pages } from "./pages.js";

const QUERY = `query ($first: Int, $after: String) {
  jobs(first: $first, after: $after) {
    ${PAGE} nodes { id kind name state stage progress funnel error retryable created }
  }
}`;

/** What the owner can do to a job in each state: the mutations, by their buttons' names. */
const ACTIONS = {
  queued: { Cancel: "cancel" },
  running: { Cancel: "cancel" },
  failed: { Retry: "retry", Discard: "cancel" },
};
const UNFINISHED = ["queued", "running", "cancelling"];

export function Jobs({ owner }) {
  const answer = usePaged(QUERY, {}, { list: (data) => data.jobs, size: 4, name: "jobs.page" });
  const working = answer.data?.jobs.nodes.some((job) => UNFINISHED.includes(job.state));
  useInterval(answer.reload, working ? 700 : 5000);
  const acting = useAction((action, id) =>
    graphql(`mutation ($id: ID!) { ${action}Job(id: $id) { id } }`, { id }).then(answer.reload),
  );
  return html`
    <${Card} title="Jobs" note="Uploads and training runs">
      <${Problem} error=${acting.error} />
      <${Loaded} from=${answer}>
        ${({ jobs, pages }) =>
          jobs.totalCount
            ? html`
                <ol class="list">
                  ${jobs.nodes.map(
                    (job) => html`
                      <${Job} key=${job.id} ...${job} act=${owner && acting.run} />
                    `,
                  )}
                </ol>
                <${Pages} of=${pages} />
              `
            : html`
                <${Empty}>None yet. A file that you add appears here.<//>
              `}
      <//>
    <//>
  `;
}

function Job({ id, kind, name, state, stage, progress, funnel, error, retryable, created, act }) {
  const actions = Object.entries((act && ACTIONS[state]) || {}).filter(
    ([, action]) => action !== "retry" || retryable,
  );
  const outcome = funnel && `the graph has ${counted(funnel.claims, "claim")}`;
  const about = [capitalized(state), state === "running" && stage, outcome, day(created)];
  const problems = funnel?.sources?.flatMap((source) => source.problems) ?? [];
  return html`
    <li>
      <div class="pages">
        <div>
          ${name ?? kind}
          <br />
          <small>${about.filter(Boolean).join(" · ")}</small>
        </div>
        ${actions.map(
          ([label, action]) => html`
            <${Button} leaves onClick=${() => act(action, id)}>${label}<//>
          `,
        )}
      </div>
      ${
        state === "running" &&
        html`
          <progress
            key=${progress == null}
            aria-label=${stage}
            ...${progress != null && { value: progress }}
          ></progress>
        `
      }
      ${
        state === "failed" &&
        html`
          <small class="problem">${error}</small>
        `
      }
      ${
        /--(\w+-column|date-format|encoding)/.test(error) &&
        html`
          <small>Set that among the options of “Add posts”, then add the file again.</small>
        `
      }
      ${problems.slice(0, 3).map(
        (problem) => html`
          <small>${problem}</small>
        `,
      )}
    </li>
  `;
}
