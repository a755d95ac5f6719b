// StereoKG's figure 2, with intervals.

import { between, capitalized, percent, shortened } from "../lib/format.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Chart, GRID, Plot } from "./chart.js";
import { Count, Table } from "./frame.js";
import { Save } from "./save.js";

export const SHARE = "sentiment count share low high";

const SENTIMENTS = ["negative", "neutral", "positive"];

const described = (row) =>
  `${percent(row.share)} ${row.sentiment} (${between([row.low, row.high], percent)})`;

export function SentimentFigure({ entities }) {
  const rows = entities.flatMap(({ id, name, sentimentShares }) =>
    sentimentShares.map((row) => ({ id, name, ...row })),
  );
  const names = new Map(entities.map(({ id, name }) => [id, name]));
  const most = Math.max(0.5, ...rows.map((row) => Math.ceil(4 * row.high) / 4));
  const quarters = [0, 0.25, 0.5, 0.75, 1].filter((share) => share <= most);
  const place = { y: "id", fx: "sentiment" };
  const title = (row) => `${row.name}: ${described(row)}`;
  const claims = ({ id, sentiment }) => link("search", "", { entity: id, sentiment });
  const cells = ({ id, name, sentimentShares }) => [
    name,
    ...sentimentShares.map(
      ({ sentiment, count }) => html`
        <${Count} of=${count} href=${claims({ id, sentiment })} />
      `,
    ),
  ];
  const options = (width) => ({
    height: 52 + 29 * entities.length,
    marginLeft: width < 480 ? 92 : 128,
    marginRight: 8,
    marginTop: 24,
    marginBottom: 28,
    x: {
      domain: [0, most],
      ticks: width < 480 ? [0, 0.5] : quarters.slice(0, -1),
      tickFormat: percent,
      tickSize: 0,
      label: null,
    },
    y: {
      domain: names.keys(),
      tickFormat: (id) => shortened(names.get(id), width < 480 ? 14 : 20),
      tickSize: 0,
      label: null,
      padding: 0.45,
    },
    fx: { domain: SENTIMENTS, tickFormat: capitalized, label: null, padding: 0.12 },
    marks: [
      Plot.gridX(quarters, GRID),
      Plot.barX(rows, {
        ...place,
        x: "share",
        fill: (row) => `var(--${row.sentiment})`,
        fillOpacity: 0.85,
        rx2: 2,
        href: claims,
      }),
      Plot.ruleY(rows, { ...place, x1: "low", x2: "high", strokeWidth: 1.25, marker: "tick" }),
      Plot.tip(rows, Plot.pointerY({ ...place, x: "share", title })),
    ],
  });
  return html`
    <${Chart} label=${rows.map(title).join("; ")} options=${options} data=${rows} />
    <details>
      <summary>Open the claims</summary>
      <${Table}
        label="Claims by sentiment"
        head=${["Group", ...SENTIMENTS.map(capitalized)]}
        rows=${entities.map(cells)}
      />
    </details>
  `;
}

/** `within` are the parameters of the claims that were counted. */
export function SentimentBar({ shares, within }) {
  const bars = shares.map((row) => ({ label: row.sentiment, value: row.share }));
  return html`
    <div class="shares" aria-hidden="true">
      ${shares.map(
        (row) =>
          row.count > 0 &&
          html`
            <span class=${row.sentiment} style=${{ flex: row.count }}></span>
          `,
      )}
    </div>
    <ul class="legend spread">
      ${shares.map(
        (row) => html`
          <li>
            <span class="dot ${row.sentiment}"></span>
            ${percent(row.share)} ${row.sentiment}
            <small>
              ${`${between([row.low, row.high], percent)} · `}
              <${Count} of=${row.count} href=${link("search", "", { ...within, sentiment: row.sentiment })} />
            </small>
          </li>
        `,
      )}
    </ul>
    <${Save} rows=${() => shares} draw=${(figures) => figures.barFigure(bars, "share of claims")} />
  `;
}
