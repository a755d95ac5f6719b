// Whether two sides of a comparison portray their groups differently.

import { capitalized, fromTo, precise } from "../lib/format.js";
import { useQuery } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Card, Empty, Loaded, Table } from "./frame.js";
import { Save } from "./save.js";
import { Leaning, sideHeading } from "./trait-contrasts.js";

const QUERY = `query ($a: StatementWhere!, $b: StatementWhere!) {
  compare(a: $a, b: $b) { scores { measure meanA meanB difference low high } }
}`;

export function ScoreContrasts({ sides, wheres }) {
  const answer = useQuery(QUERY, wheres);
  function cells({ measure, meanA, meanB, difference, low, high }) {
    const higher = low > 0 ? sides[0] : high < 0 && sides[1];
    return [
      html`
        <${Leaning} side=${higher}>${capitalized(measure)}<//>
      `,
      precise(meanA),
      precise(meanB),
      html`
        ${precise(difference)}
        <small>${fromTo([low, high], precise)}</small>
      `,
    ];
  }
  function content({ compare: { scores } }) {
    if (!scores.length)
      return html`
        <${Empty}>Each side needs two voices on people or culture.<//>
      `;
    const intervals = scores.map((row) => ({
      ...row,
      label: capitalized(row.measure),
      value: row.difference,
    }));
    const label = `${sides[0].name} less ${sides[1].name}`;
    return html`
      <${Table}
        label="Portrayal"
        head=${["Score", ...sides.map(sideHeading), "A − B"]}
        rows=${scores.map(cells)}
      />
      ${
        scores.every(({ low, high }) => low <= 0 && high >= 0) &&
        html`
          <p role="note">No difference is clear.</p>
        `
      }
      <${Save} rows=${() => scores} draw=${(figures) => figures.intervalFigure(intervals, { label }, 0)} />
    `;
  }
  return html`
    <${Card}
      title="Portrayal"
      note="Means by voice. A dot marks the higher side, where the 95% interval leaves out 0."
    >
      <${Loaded} from=${answer}>${content}<//>
    <//>
  `;
}
