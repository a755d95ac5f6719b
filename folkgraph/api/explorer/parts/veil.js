import { html } from "../lib/html.js";
import { isVeilOn, liftVeil, setVeil, useVeil } from "../lib/veil.js";

/** Its children, or a button in their place while `of` is veiled. `hint` says what it is about. */
export function Veiled({ of, hint, children }) {
  const isVeiled = useVeil();
  function lift({ currentTarget }) {
    currentTarget.parentElement.focus(); // the button goes, and the keyboard stays here
    liftVeil(of.id);
  }
  return html`
    <span class="veiled" tabindex="-1">
      ${
        isVeiled(of)
          ? html`
              <button onClick=${lift}>Show harmful wording${hint && `: ${hint}`}</button>
            `
          : children
      }
    </span>
  `;
}

/** A term or a side of a trait. Once asked for, it is shown wherever it stands. */
export const Wording = ({ text, harm, children = text }) => html`
  <${Veiled} of=${{ id: text, harm }}>${children}<//>
`;

export function VeilSwitch() {
  useVeil();
  return html`
    <label class="switch">
      <input type="checkbox" checked=${isVeilOn()} onChange=${({ target }) => setVeil(target.checked)} />
      Veil harmful wording
    </label>
  `;
}
