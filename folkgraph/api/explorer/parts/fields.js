// Form fields that stand for a parameter of the address.

import { html } from "../lib/html.js";
import { go, varied } from "../lib/route.js";

const apply = ({ target }) => target.reportValidity() && go(varied({ [target.name]: target.value.trim() }));

/** `options` pairs each value with its text. A value that only the address knows is offered too. */
export function Choice({ label, name, params, options, any = "Any" }) {
  const value = params[name] ?? "";
  const known = !value || options.some(([key]) => key === value);
  return html`
    <label>
      <span>${label}</span>
      <select name=${name} value=${value} onChange=${apply}>
        ${
          any &&
          html`
            <option value="">${any}</option>
          `
        }
        ${[...options, ...(known ? [] : [[value, value]])].map(
          ([key, text]) => html`
            <option value=${key}>${text}</option>
          `,
        )}
      </select>
    </label>
  `;
}

/** What is being typed survives a redraw, since the value is set only when the address changes it. */
export function Entry({ label, name, params, ...attributes }) {
  const value = params[name] ?? "";
  function follow(input) {
    if (input && input.dataset.shown !== value) input.value = input.dataset.shown = value;
  }
  const input = html`
    <input name=${name} ref=${follow} onChange=${apply} ...${attributes} />
  `;
  return label
    ? html`
        <label>
          <span>${label}</span>
          ${input}
        </label>
      `
    : input;
}

// A browser reports a date while its year is still being typed; the minimum makes such a one invalid.
export const Day = (props) => html`
  <${Entry}
    type="date"
    min="1970-01-01"
    max="9999-12-31"
    ...${props}
    onChange=${(event) => event.target.validity.valid && apply(event)}
  />
`;

export const named = (nodes) => nodes.map(({ id, name }) => [id ?? name, name]);
export const plain = (...values) => values.map((value) => [value, value]);
