// The pieces that every view is made of.

import { between, capitalized, counted, whole } from "../lib/format.js";
import { reveal, useReveal } from "../lib/hooks.js";
import { html, useEffect, useRef } from "../lib/html.js";

/** `name` is the page's title in the browser, where `title` is no plain text. */
export function Heading({ above, title, name = title, lead, children }) {
  useEffect(() => void (document.title = `${name} · folkgraph`), [name]);
  return html`
    <div class="heading">
      <div>
        ${
          above &&
          html`
            <p>${above}</p>
          `
        }
        <h1>${title}</h1>
        ${
          lead &&
          html`
            <p>${lead}</p>
          `
        }
      </div>
      ${
        children &&
        html`
          <div class="row">${children}</div>
        `
      }
    </div>
  `;
}

/** It comes into view whenever `shows` changes, and at once if the address has `wanted` it. `name` is as for a heading. */
export function Card({ title, name = title, note, tools, shows, wanted, children }) {
  const section = useReveal(shows);
  useEffect(() => void (wanted && reveal(section.current)), [wanted]);
  return html`
    <section class="card" aria-label=${name} tabindex="-1" ref=${section}>
      <header>
        <div>
          <h2>${title}</h2>
          ${
            note &&
            html`
              <small>${note}</small>
            `
          }
        </div>
        ${
          tools &&
          html`
            <div class="row">${tools}</div>
          `
        }
      </header>
      ${children}
    </section>
  `;
}

/**
 * Shows `children(data)` once a `useLoad` has answered. While the next answer is on its way, what was shown
 * stays just as it was, so that old figures never stand under new labels.
 */
export function Loaded({ from, children }) {
  const shown = useRef(null);
  if (!from.busy) shown.current = from.data && children(from.data);
  if (from.error && !from.busy) {
    return html`
      <div class="state" role="alert">
        <strong>${capitalized(from.error.message)}</strong>
        <button onClick=${from.reload}>Try again</button>
      </div>
    `;
  }
  if (from.busy && !shown.current)
    return html`
      <div class="state loading" role="status" aria-busy="true">Loading…</div>
    `;
  return html`
    <div class="loaded" aria-busy=${from.busy}>${shown.current}</div>
  `;
}

/** A list beside its `filters`. On a narrow screen they follow it, and buttons lead from one to the other. */
export function Filtered({ filters, tools, found, shows, children }) {
  const [list, side] = [useReveal(shows), useRef(null)];
  return html`
    <button class="narrow-only" onClick=${() => side.current.scrollIntoView()}>Filters</button>
    <div class="columns narrow-last">
      <div class="stack" ref=${list}>${children}</div>
      <div ref=${side}>
        <${Card} title="Filters" tools=${tools}>
          ${filters}
          <button class="primary narrow-only" onClick=${() => list.current.scrollIntoView()}>
            Show ${found ?? "the list"}
          </button>
        <//>
      </div>
    </div>
  `;
}

export function Empty({ title, children }) {
  return html`
    <div class="state">
      ${
        title &&
        html`
          <strong>${title}</strong>
        `
      }
      <p>${children}</p>
    </div>
  `;
}

export const Problem = ({ error }) =>
  error &&
  html`
    <p class="problem" role="alert">${capitalized(error.message)}</p>
  `;

/** Names with their values; one without a value is left out. */
export function Facts({ of, large }) {
  const known = Object.entries(of).filter(([, value]) => value || value === 0);
  return html`
    <dl class=${large ? "figures" : "facts"}>
      ${known.map(
        ([name, value]) => html`
          <div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>
        `,
      )}
    </dl>
  `;
}

/** Each row's first cell heads it. */
export function Table({ label, head, rows }) {
  return html`
    <div class="scrolls" role="group" aria-label=${label} tabindex="0">
      <table>
        <thead>
          <tr>
            ${head.map(
              (cell) => html`
                <th scope="col">${cell}</th>
              `,
            )}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ([first, ...rest]) => html`
              <tr>
                <th scope="row">${first}</th>
                ${rest.map(
                  (cell) => html`
                    <td>${cell}</td>
                  `,
                )}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}

/** A count, as a link to the rows that it counted. */
export const Count = ({ of, one, many, href }) => {
  const text = one ? counted(of, one, many) : whole(of);
  return of
    ? html`
        <a class="count" href=${href}>${text}</a>
      `
    : text;
};

export const Legend = ({ of }) => html`
  <ul class="legend">
    ${Object.entries(of).map(
      ([tone, text]) => html`
        <li>
          <span class="dot ${tone}"></span>
          ${text}
        </li>
      `,
    )}
  </ul>
`;

export const Estimate = ({ value, interval, format }) => html`
  ${format(value)}${
    value != null &&
    html`
      <small>${between(interval, format)}</small>
    `
  }
`;
