import { counted, voicesClaim } from "../lib/format.js";
import { useLoad, useReveal } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { loadNetwork } from "../lib/network.js";
import { go, link, varied } from "../lib/route.js";
import { loadTraitNetwork } from "../lib/trait-network.js";
import { VEILED, useVeil } from "../lib/veil.js";
import { Canvas } from "../parts/canvas.js";
import { Tabs } from "../parts/controls.js";
import { Card, Empty, Heading, Legend, Loaded } from "../parts/frame.js";
import { Veiled } from "../parts/veil.js";

const KINDS = { entity: "Groups", trait: "Traits", concept: "Concepts", claim: "Claims" };
const WAYS = {
  traits: {
    load: loadTraitNetwork,
    lead: "Findings join groups to traits. The thicker a line, the more voices.",
    legend: { first: "group", second: "shared trait" },
  },
  concepts: {
    load: loadNetwork,
    lead: "Claims join groups to concepts, which groups may share.",
    legend: {
      first: "group",
      second: "shared concept",
      negative: "negative claim",
      neutral: "neutral claim",
      positive: "positive claim",
    },
  },
};
const MOST_EXPANSIONS = 40;

export default function Graph({ params }) {
  const expanded = params.open?.split(",") ?? [];
  const ofClaims = [params.from, ...expanded].some((key) => /^(claim|concept):/.test(key));
  const through = ofClaims || params.through === "concepts" ? "concepts" : "traits";
  const { load, lead, legend } = WAYS[through];
  const answer = useLoad(() => load(params.from, expanded), `${through} ${params.from} ${params.open}`);
  const expanding = (key) => varied({ open: [...expanded, key].slice(-MOST_EXPANSIONS).join(",") });
  const chosen = expanded.at(-1) ?? params.from;
  const isVeiled = useVeil();
  const start = /^entity:/.test(params.from) && params.from;

  function content({ nodes: all, edges }) {
    if (!all.length) {
      return html`
        <${Empty} title="There is nothing to draw">
          ${prose`Start again, try the other tab, or add posts on the <a href=${link("")}>overview</a>.`}
        <//>
      `;
    }
    const nodes = all.map((node) => (isVeiled(node) ? { ...node, name: VEILED, label: VEILED } : node));
    return html`
      <div class="columns narrow-last">
        <section class="card" aria-label="Drawing">
          <${Canvas} network=${{ nodes, edges }} chosen=${chosen} onPick=${(key) => go(expanding(key))} />
          <${Legend} of=${legend} />
        </section>
        <div class="stack">
          <${Chosen} node=${all.find((node) => node.key === chosen)} shows=${params.open} />
          <${Index} nodes=${nodes} expanding=${expanding} />
        </div>
      </div>
    `;
  }
  return html`
    <${Heading} title="Graph" lead="${lead} Click a node to expand it; drag to move.">
      <${Tabs}
        label="Through"
        value=${through}
        options=${{ traits: "Traits", concepts: "Concepts" }}
        to=${(way) => link("graph", "", { through: way, from: start })}
      />
      ${
        chosen &&
        html`
          <a class="button" href=${link("graph", "", { through })}>Start again</a>
        `
      }
    <//>
    <${Loaded} from=${answer}>${content}<//>
  `;
}

function Chosen({ node, shows }) {
  const holder = useReveal(shows);
  if (!node) return null;
  const { kind, id, name } = node;
  const [title, address] = {
    entity: ["Group", link("entity", id)],
    trait: [`Trait, with either side said of ${counted(node.shared, "group")}`, link("trait", id)],
    concept: [
      `Concept in ${counted(node.claimCount, "claim")} about ${counted(node.shared, "group")}`,
      link("search", "", { concept: name }),
    ],
    claim: [voicesClaim(node.voices), link("claim", id)],
  }[kind];
  return html`
    <div ref=${holder}>
      <${Card} title=${title}>
        <${Veiled} of=${node}><p class="quote">${kind === "claim" ? `“${name}”` : name}</p><//>
        <a href=${address}>See its ${{ claim: "statements", concept: "claims" }[kind] ?? "findings"}</a>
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
        return (
          some.length > 0 &&
          html`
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
          `
        );
      })}
    <//>
  `;
}
