import { counted, voicesClaim } from "../lib/format.js";
import { useLoad, useReveal } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { loadNetwork } from "../lib/network.js";
import { go, link, varied } from "../lib/route.js";
import { Canvas } from "../parts/canvas.js";
import { Card, Empty, Heading, Legend, Loaded } from "../parts/frame.js";

const KINDS = { entity: "Groups", concept: "Concepts", claim: "Claims" };
const LEGEND = {
  first: "group",
  second: "shared concept",
  negative: "negative claim",
  neutral: "neutral claim",
  positive: "positive claim",
};
const MOST_EXPANSIONS = 40;

export default function Graph({ params }) {
  const expanded = params.open?.split(",") ?? [];
  const answer = useLoad(() => loadNetwork(params.from, expanded), `${params.from} ${params.open}`);
  const expanding = (key) => varied({ open: [...expanded, key].slice(-MOST_EXPANSIONS).join(",") });
  const chosen = expanded.at(-1) ?? params.from;
  const lead =
    "Claims join groups to concepts, which groups may share. Click a node to expand it; drag to move.";
  return html`
    <${Heading} title="Graph" lead=${lead}>
      ${
        chosen &&
        html`
          <a class="button" href=${link("graph")}>Start again</a>
        `
      }
    <//>
    <${Loaded} from=${answer}>
      ${(network) =>
        network.nodes.length
          ? html`
              <div class="columns narrow-last">
                <section class="card" aria-label="Drawing">
                  <${Canvas} network=${network} chosen=${chosen} onPick=${(key) => go(expanding(key))} />
                  <${Legend} of=${LEGEND} />
                </section>
                <div class="stack">
                  <${Chosen} node=${network.nodes.find((node) => node.key === chosen)} shows=${params.open} />
                  <${Index} nodes=${network.nodes} expanding=${expanding} />
                </div>
              </div>
            `
          : html`
              <${Empty} title="There is nothing to draw">
                ${prose`Start again, or add posts on the <a href=${link("")}>overview</a>.`}
              <//>
            `}
    <//>
  `;
}

function Chosen({ node, shows }) {
  const holder = useReveal(shows);
  if (!node) return null;
  const { kind, id, name } = node;
  const [title, address] = {
    entity: ["Group", link("entity", id)],
    concept: [
      `Concept in ${counted(node.claimCount, "claim")} about ${counted(node.shared, "group")}`,
      link("search", "", { concept: name }),
    ],
    claim: [voicesClaim(node.voices), link("claim", id)],
  }[kind];
  return html`
    <div ref=${holder}>
      <${Card} title=${title}>
        <p class="quote">${kind === "claim" ? `“${name}”` : name}</p>
        <a href=${address}>${kind === "claim" ? "See its statements" : "See its claims"}</a>
      <//>
    </div>
  `;
}

/** The same nodes as links, for the keyboard. */
function Index({ nodes, expanding }) {
  return html`
    <${Card} title="Nodes" note="Choose one to expand it">
      ${Object.entries(KINDS).map(([kind, title]) => {
        const some = nodes.filter((node) => node.kind === kind).sort((a, b) => a.name.localeCompare(b.name));
        return html`
          <details open=${kind === "entity" || some.length <= 10}>
            <summary>${title} (${some.length})</summary>
            <div class="row">
              ${some.map(
                ({ key, name }) => html`
                  <a class="chip" key=${key} href=${expanding(key)}>${name}</a>
                `,
              )}
            </div>
          </details>
        `;
      })}
    <//>
  `;
}
