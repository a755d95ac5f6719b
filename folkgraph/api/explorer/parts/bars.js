import { capitalized, whole } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Save } from "./save.js";

/** A ranked list. Each row has a label, a value, and perhaps an address. `measure` names the values. */
export function Bars({ rows, measure, format = whole, most = Math.max(...rows.map((row) => row.value)) }) {
  const width = (value) => `${most > 0 ? (100 * Math.max(value, 0)) / most : 0}%`;
  return html`
    <ul class="bars">
      ${rows.map(
        ({ label, value, href, current, hint }) => html`
          <li>
            <${href ? "a" : "div"} href=${href} title=${hint} aria-current=${current || null}>
              <span>${label}</span>
              <span class="bar" style=${{ width: width(value) }}></span>
              <small>${format(value)}</small>
            <//>
          </li>
        `,
      )}
    </ul>
    ${
      rows.length > 0 &&
      html`
        <${Save}
          rows=${rows.map(({ label, value }) => ({ label, [measure]: value }))}
          draw=${() => barFigure(rows, measure)}
        />
      `
    }
  `;
}

/** The page draws bars in HTML, so that they can be links. This draws them for a file. */
export async function barFigure(rows, measure) {
  const { Plot: plotting } = await import("./chart.js");
  return plotting.plot({
    marginLeft: 12 + 7 * Math.max(...rows.map((row) => row.label.length)),
    marginBottom: 40,
    x: { label: capitalized(measure), grid: true },
    y: { label: null, tickSize: 0, tickFormat: (place) => rows[place].label },
    marks: [plotting.barX(rows, { x: "value", y: (_, place) => place, fill: "var(--accent)" })],
  });
}
