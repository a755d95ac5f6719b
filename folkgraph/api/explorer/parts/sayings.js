// The sentences behind statements and mentions, as they were posted.

import { STANCES } from "../lib/filters.js";
import { community, day, webAddress } from "../lib/format.js";
import { html, prose } from "../lib/html.js";
import { link } from "../lib/route.js";

/** The fields that `Saying` shows, of a statement or a mention. */
export const SAYING = `id sentence mode quantifier isCopy language
  post { id platform community created url source columns { nodes { name value } } }`;

export function Saying({ sentence, mode, quantifier, isCopy, language, post, children }) {
  const address = webAddress(post.url);
  const details = [
    community(post) === "file" ? null : community(post),
    post.source,
    post.created && day(post.created),
    mode === "presupposed" && "presupposed by a question",
    mode === "imported" && mode,
    quantifier && `said of “${quantifier}”`,
    language && language !== "en" && `language: ${language}`,
    ...post.columns.nodes.map(({ name, value }) => `${name}: ${value}`),
  ];
  const origin = address
    ? html`
        <a href=${address} target="_blank" rel="noreferrer nofollow">Source</a>
      `
    : html`
        <code>${post.id}</code>
      `;
  return html`
    <li>
      <blockquote class="quote">${sentence}</blockquote>
      <small>
        ${
          isCopy &&
          html`
            <span class="tag">copy</span>
          `
        }
        ${details.filter(Boolean).map((detail) => `${detail} · `)}${origin}
      </small>
      ${children}
    </li>
  `;
}

export const MENTION = `${SAYING} text stance claim { id }`;

/** Under each sentence: the view that it voices, and what its author does with that view. */
export function Mentions({ mentions }) {
  const view = ({ text, claim }) =>
    claim
      ? html`
          <a href=${link("claim", claim.id)}>“${text}”</a>
        `
      : `“${text}”`;
  return html`
    <ol class="list">
      ${mentions.map(
        (mention) => html`
          <${Saying} key=${mention.id} ...${mention}>
            <small>${prose`<span class="tag">${STANCES[mention.stance]}</span> ${view(mention)}`}</small>
          <//>
        `,
      )}
    </ol>
  `;
}
