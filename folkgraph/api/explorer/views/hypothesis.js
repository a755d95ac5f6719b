import { graphql } from "../lib/api.js";
import { decimal, percent, probability, share, shortened, whole } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html, prose, useState } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Final } from "../parts/controls.js";
import { Card, Empty, Facts, Heading, Loaded, Table } from "../parts/frame.js";
import { CAUTION, isSupported } from "../parts/hypotheses.js";

const QUERY = `query ($id: ID!, $owner: Boolean!) {
  evidence(hypothesis: $id) {
    result { id name batchSize cuts { percent lift pValue } authorPValue qValue triviality matches }
    terms(first: 100) { term share targetRate contrastRate }
    authors topAuthorShare examples(first: 6) @include(if: $owner)
  }
  hypotheses(where: { id: { eq: $id } }, first: 1) { nodes { claim { ${CLAIM} } } }
}`;
const DELETE = "mutation ($id: ID!) { deleteHypothesis(id: $id) { id } }";
const remove = (id) => graphql(DELETE, { id }).then(() => go(link("sandbox")));

export default function Hypothesis({ id, owner }) {
  const answer = useQuery(QUERY, { id, owner });
  return html`
    <${Loaded} from=${answer}>
      ${({ evidence, hypotheses }) => html`
        <${Page} ...${evidence} claim=${hypotheses.nodes[0]?.claim} owner=${owner} />
      `}
    <//>
  `;
}

function Page({ result, terms, authors, topAuthorShare, examples, claim, owner }) {
  const { lift } = result.cuts[0];
  const verdict = isSupported({ ...result, lift })
    ? "The data supports this."
    : "The data does not support this.";
  const figures = {
    "lift at 0.5%": decimal(lift),
    [`q, in a batch of ${whole(result.batchSize)}`]: probability(result.qValue),
    triviality: decimal(result.triviality),
    "matching posts": whole(result.matches),
  };
  const cuts = result.cuts.map((cut) => [`${cut.percent}%`, decimal(cut.lift), probability(cut.pValue)]);
  const used = (use) => use.targetRate + use.contrastRate > 0;
  const unused = terms.filter((use) => !used(use)).map((use) => use.term);
  const uses = terms
    .filter(used)
    .map((use) => [use.term, percent(use.share), share(use.targetRate), share(use.contrastRate)]);
  const writers = {
    "Authors of the target's top posts": authors ? whole(authors) : "not known",
    "Share from the most prolific": topAuthorShare != null && percent(topAuthorShare),
    "p, with authors as the unit": authors > 0 && probability(result.authorPValue),
  };
  return html`
    <${Heading}
      above=${html`
        <a href=${link("sandbox")}>Sandbox</a>
      `}
      title=${result.name}
      lead="${verdict} ${CAUTION}"
    >
      ${
        owner &&
        html`
          <${Final} act=${() => remove(result.id)} sure="Yes, delete it">Delete<//>
        `
      }
    <//>
    <${Facts} large of=${figures} />
    <div class="columns level">
      <${Card}
        title="Terms that drive it"
        note="Each term's part in the score of the target's top posts, and the share of posts that hold it"
      >
        <${Table} label="Terms" head=${["Term", "Of the score", "Target", "Contrast"]} rows=${uses} />
        ${
          unused.length > 0 &&
          html`
            <small>In no post: ${unused.join(", ")}</small>
          `
        }
      <//>
      <div class="stack">
        ${
          claim &&
          html`
            <${Card} title="Made from this claim"><${Claims} claims=${[claim]} /><//>
          `
        }
        <${Card}
          title="Lift at each cut"
          note="The target's share of the best-matching posts, over its share of all"
        >
          <${Table} label="Cuts" head=${["Top", "Lift", "p, by posts"]} rows=${cuts} />
        <//>
        <${Card} title="Authors" note="One author's posts are not independent evidence">
          <${Facts} of=${writers} />
        <//>
      </div>
    </div>
    <${Examples} examples=${examples} />
  `;
}

function Examples({ examples }) {
  return html`
    <${Card}
      title="Example posts"
      note="A post can be traced by its wording, so only the workspace's owner sees these"
    >
      ${
        examples?.length > 0 &&
        html`
          <ol class="list">
            ${examples.map(
              (text) => html`
                <${Post} text=${text} />
              `,
            )}
          </ol>
        `
      }
      ${
        examples?.length === 0 &&
        html`
          <${Empty}>None of the target's posts is among the best matches.<//>
        `
      }
      ${
        !examples &&
        html`
          <${Empty}>${prose`<a href=${link("sign-in")}>Sign in</a> to see them.`}<//>
        `
      }
    <//>
  `;
}

function Post({ text }) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? text : shortened(text, 400);
  return html`
    <li>
      <blockquote class="quote">${shown}</blockquote>
      ${
        shown !== text &&
        html`
          <button onClick=${() => setUnfolded(true)}>Read all</button>
        `
      }
    </li>
  `;
}
