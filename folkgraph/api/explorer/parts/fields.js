// Form fields that stand for a parameter of the address.

import { capitalized } from "../lib/format.js";
import { html, useState } from "../lib/html.js";
import { go, varied } from "../lib/route.js";

const apply = ({ target }) => go(varied({ [target.name]: target.value.trim() }));

/** Each option is a value, its text, and perhaps a heading. A value that only the address knows is offered too. */
export function Choice({ label, name, params, options, any = "Any" }) {
  const value = params[name] ?? "";
  const known = !value || options.some(([key]) => key === value);
  const headed = Map.groupBy(
    [...options, ...(known ? [] : [[value, value]])],
    ([, , heading]) => heading ?? "",
  );
  const listed = (some) =>
    some.map(
      ([key, text]) => html`
        <option value=${key}>${text}</option>
      `,
    );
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
        ${[...headed.keys()].sort().map((heading) =>
          heading
            ? html`
                <optgroup label=${heading}>${listed(headed.get(heading))}</optgroup>
              `
            : listed(headed.get(heading)),
        )}
      </select>
    </label>
  `;
}

/**
 * What is being typed survives a redraw, since the value is set only when the address changes it. A value that
 * cannot be used gives way to the one in force when the field is left, and the field says so.
 */
export function Entry({ label, name, params, ...attributes }) {
  const value = params[name] ?? "";
  const [problem, setProblem] = useState(null);
  function follow(input) {
    if (input && input.dataset.shown !== value) input.value = input.dataset.shown = value;
  }
  function change(event) {
    setProblem(event.target.validationMessage);
    if (event.target.validity.valid) apply(event);
  }
  function leave({ target }) {
    if (target.validity.valid) return;
    setProblem(target.validationMessage);
    target.value = value;
  }
  const input = html`
    <input name=${name} ref=${follow} onChange=${change} onBlur=${leave} ...${attributes} />
  `;
  if (!label) return input;
  return html`
    <div>
      <label>
        <span>${label}</span>
        ${input}
      </label>
      ${
        problem &&
        html`
          <small class="problem" role="alert">Not used. ${problem}</small>
        `
      }
    </div>
  `;
}

// A browser reports a date while its year is still being typed; the minimum makes such a one invalid.
export const Day = (props) => html`
  <${Entry} type="date" min="1000-01-01" max="9999-12-31" ...${props} />
`;

/** A filter that another view set, with the way to remove it. */
export const Chip = ({ name, children }) => html`
  <a class="chip" href=${varied({ [name]: "" })} title="Remove this filter">${children} ×</a>
`;

export const named = (nodes = []) =>
  nodes.map(({ id, name, kind }) => [id ?? name, name, kind && capitalized(kind)]);
export const plain = (...values) => values.map((value) => [value, value]);
