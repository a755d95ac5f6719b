// The pieces that every view is made of.

import { between, capitalized, whole } from "../lib/format.js";
import { useAction, useReveal } from "../lib/hooks.js";
import { html, useEffect, useRef, useState } from "../lib/html.js";
import { varied } from "../lib/route.js";

export function Heading({ above, title, lead, children }) {
  useEffect(() => void (document.title = `${title} · folkgraph`), [title]);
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

/** It comes into view whenever `shows` changes. */
export function Card({ title, note, tools, shows, children }) {
  return html`
    <section class="card" aria-label=${title} tabindex="-1" ref=${useReveal(shows)}>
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

/**
 * A button that keeps the keyboard's place. It stays focusable while `off`, unlike a disabled one; and one that
 * `leaves` the page when pressed hands the focus to its card.
 */
export function Button({ off, leaves, onClick, ...attributes }) {
  function press(event) {
    if (off) return event.preventDefault();
    if (leaves) event.currentTarget.closest(".card").focus({ preventScroll: true });
    onClick?.(event);
  }
  return html`
    <button aria-disabled=${off ? "true" : null} onClick=${press} ...${attributes} />
  `;
}

/** A button for what cannot be undone. Its first press only asks, in the words of `sure`. */
export function Final({ act, sure, leaves, children }) {
  const [asked, setAsked] = useState(false);
  const acting = useAction(act);
  return html`
    <${Problem} error=${acting.error} />
    <${Button}
      class=${asked ? "primary" : null}
      off=${acting.busy}
      leaves=${asked && leaves}
      onClick=${() => (asked ? acting.run() : setAsked(true))}
    >
      ${asked ? sure : children}
    <//>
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

/** Links that set one parameter of the address. */
export function Tabs({ label, name, value, options }) {
  return html`
    <div class="tabs" role="group" aria-label=${label}>
      ${Object.entries(options).map(
        ([key, text]) => html`
          <a href=${varied({ [name]: key })} aria-current=${key === value || null}>${text}</a>
        `,
      )}
    </div>
  `;
}

/** A ranked list. Each row has a label, a value, and perhaps an address. */
export function Bars({ rows, format = whole, most = Math.max(...rows.map((row) => row.value)) }) {
  return html`
    <ul class="bars">
      ${rows.map(
        ({ label, value, href, current, hint }) => html`
          <li>
            <${href ? "a" : "div"} href=${href} title=${hint} aria-current=${current || null}>
              <span>${label}</span>
              <span
                class="bar"
                style=${{ width: `${most > 0 ? (100 * Math.max(value, 0)) / most : 0}%` }}
              ></span>
              <small>${format(value)}</small>
            <//>
          </li>
        `,
      )}
    </ul>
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
