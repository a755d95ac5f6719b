import { whole } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Count } from "./frame.js";
import { Save } from "./save.js";
import { Wording } from "./veil.js";

/**
 * A ranked list. Each row has a `label` and a `value`, and perhaps an `href`, a `harm` that veils the label, markup
 * `shown` in its place, and the address of the rows that it `counted`, where `href` leads elsewhere. `measure` names
 * the values.
 */
export function Bars({ rows, measure, format = whole, most = Math.max(...rows.map((row) => row.value)) }) {
  const width = (value) => `${most > 0 ? (100 * Math.max(value, 0)) / most : 0}%`;
  const bar = ({ label, value, href, current, hint, harm, shown, counted }) => html`
    <li title=${hint}>
      ${
        shown ??
        html`
          <${Wording} text=${label} harm=${harm}>
            <${href ? "a" : "span"} class="label" href=${href} aria-current=${current || null}>${label}<//>
          <//>
        `
      }
      <span class="bar" style=${{ width: width(value) }}></span>
      <small>
        ${
          counted
            ? html`
                <${Count} of=${value} href=${counted} />
              `
            : format(value)
        }
      </small>
    </li>
  `;
  if (!rows.length) return null;
  return html`
    <ul class="bars">
      ${rows.map(bar)}
    </ul>
    <${Save}
      rows=${() => rows.map(({ label, value }) => ({ label, [measure]: value }))}
      draw=${(figures) => figures.barFigure(rows, measure)}
    />
  `;
}
