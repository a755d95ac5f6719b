// The sentences behind statements and mentions, as they were posted.

import { STANCES } from "../lib/filters.js";
import { community, day, webAddress } from "../lib/format.js";
import { html, prose } from "../lib/html.js";
import { marked } from "../lib/marking.js";
import { link } from "../lib/route.js";
import { Veiled } from "./veil.js";

/** The fields that `Saying` shows, of a statement. A mention has a `harm` of its own too. */
export const SAYING = `id sentence text subject predicate object stance mode quantifier isCopy language
  claim { id harm } post { id platform community created url source columns { nodes { name value } } }`;

/**
 * `veil` is the finding or claim whose veil they share; else each has its claim's. With `explained`, the claim
 * stands under each sentence, as it always does under a mention. `more` gives what follows a sentence.
 */
export const Sayings = ({ sayings, veil, explained, more }) => html`
  <ol class="list">
    ${sayings.map(
      (saying) => html`
        <${Saying} key=${saying.id} ...${{ saying, veil, explained }}>${more?.(saying)}<//>
      `,
    )}
  </ol>
`;

function Saying({ saying, veil, explained, children }) {
  const { id, sentence, text, stance, claim } = saying;
  const [before, core, after] = marked(sentence, saying);
  const harm = Math.max(veil?.harm ?? 0, saying.harm ?? claim?.harm ?? 0);
  const view = claim
    ? html`
        <a href=${link("claim", claim.id)}>“${text}”</a>
      `
    : `“${text}”`;
  return html`
    <li>
      <${Veiled} of=${{ id: veil?.id ?? claim?.id ?? id, harm }}>
        <blockquote class="quote">
          ${before}${
            core &&
            html`
              <mark>${core}</mark>
            `
          }${after}
        </blockquote>
        ${
          (explained || stance in STANCES) &&
          html`
            <small>${prose`<span class="tag">${STANCES[stance] ?? "Asserts it"}</span> ${view}`}</small>
          `
        }
      <//>
      <${Origin} ...${saying} />
      ${children}
    </li>
  `;
}

function Origin({ mode, quantifier, isCopy, language, post }) {
  const address = webAddress(post.url);
  const details = [
    community(post) !== "file" && community(post),
    post.source,
    post.created && day(post.created),
    mode === "presupposed" && "presupposed by a question",
    mode === "imported" && mode,
    quantifier && `said of “${quantifier}”`,
    language && language !== "en" && `language: ${language}`,
    ...post.columns.nodes.map(({ name, value }) => `${name}: ${value}`),
  ];
  return html`
    <small>
      ${
        isCopy &&
        html`
          <span class="tag">copy</span>
        `
      }
      ${details.filter(Boolean).map((detail) => `${detail} · `)}
      ${
        address
          ? html`
              <a href=${address} target="_blank" rel="noreferrer nofollow">Source</a>
            `
          : html`
              <code>${post.id}</code>
            `
      }
    </small>
  `;
}
