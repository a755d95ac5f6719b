// The findings that set two sides of a comparison apart.

import { OF_PEOPLE } from "../lib/filters.js";
import { decimal, probability } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { barFigure } from "./bars.js";
import { Card, Count, Empty, Loaded, Table } from "./frame.js";
import { PAGE, Pages } from "./pages.js";
import { Save } from "./save.js";

const QUERY = `query ($a: StatementWhere!, $b: StatementWhere!, $first: Int, $after: String) {
  compare(a: $a, b: $b) {
    traits(first: $first, after: $after) { ${PAGE} nodes { trait holds name voicesA voicesB z q } }
  }
}`;

export function TraitContrasts({ sides, wheres }) {
  const list = (data) => data.compare.traits;
  const answer = usePaged(QUERY, wheres, { list, size: 8, name: "findings.page" });
  function voices(row, { key, chosen }) {
    const filter = { scope: OF_PEOPLE, ...chosen, trait: row.trait, holds: row.holds ? "yes" : "no" };
    return html`
      <${Count} of=${row[`voices${key.toUpperCase()}`]} href=${link("statements", "", filter)} />
    `;
  }
  const cells = (row) => [
    html`
      <span class="dot ${sides[row.z > 0 ? 0 : 1].tone}"></span>
      ${" "}
      <a class="plain" href=${link("trait", row.trait)}>${row.name}</a>
    `,
    ...sides.map((side) => voices(row, side)),
    decimal(row.z),
    probability(row.q),
  ];
  const figure = (rows) =>
    barFigure(
      rows.map((row) => ({ label: row.name, value: row.z })),
      `z, ${sides[0].name} against ${sides[1].name}`,
    );
  return html`
    <${Card}
      title="Findings"
      note="The voices on each side, the most distinctive first. A dot marks the side that says it more."
    >
      <${Loaded} from=${answer}>
        ${(data) =>
          list(data).totalCount
            ? html`
                <${Table}
                  label="Findings"
                  head=${["They…", ...sides.map((side) => side.name), "z", "q"]}
                  rows=${list(data).nodes.map(cells)}
                />
                <${Save} rows=${list(data).nodes} draw=${() => figure(list(data).nodes)} />
                <${Pages} of=${data.pages} />
              `
            : html`
                <${Empty}>Neither side expresses a trait.<//>
              `}
      <//>
    <//>
  `;
}
