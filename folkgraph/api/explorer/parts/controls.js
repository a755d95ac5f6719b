// Buttons and tabs.

import { useAction } from "../lib/hooks.js";
import { html, useState } from "../lib/html.js";
import { varied } from "../lib/route.js";
import { Problem } from "./frame.js";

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

/** Its children are made, and load their data, only once it is opened. */
export function Unfolding({ summary, children }) {
  const [open, setOpen] = useState(false);
  return html`
    <details onToggle=${({ target }) => setOpen(target.open)}>
      <summary>${summary}</summary>
      ${open && children}
    </details>
  `;
}

/** Links that set the parameter `name` of the address, or that lead `to` somewhere else. */
export function Tabs({ label, name, value, options, to = (key) => varied({ [name]: key }) }) {
  return html`
    <div class="tabs" role="group" aria-label=${label}>
      ${Object.entries(options).map(
        ([key, text]) => html`
          <a href=${to(key)} aria-current=${key === value || null}>${text}</a>
        `,
      )}
    </div>
  `;
}
