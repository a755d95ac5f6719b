// The findings that set two sides of a comparison apart.

import { OF_PEOPLE } from "../lib/filters.js";
import { decimal, isClear, probability, share, whole } from "../lib/format.js";
import { usePaged } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Card, Count, Table } from "./frame.js";
import { PAGE, Paged } from "./pages.js";
import { Save } from "./save.js";
import { Wording } from "./veil.js";

const QUERY = `query ($a: StatementWhere!, $b: StatementWhere!, $first: Int, $after: String) {
  compare(a: $a, b: $b) {
    a { voices } b { voices }
    traits(first: $first, after: $after) { ${PAGE} nodes { trait holds name voicesA voicesB z q harm } }
  }
}`;

/** A side's name may be too long for a column. */
export const sideHeading = ({ key, tone, name }) => html`
  <span title=${name}>
    <span class="dot ${tone}"></span>
    ${key.toUpperCase()}
  </span>
`;

/** The head of a row, with the dot of the `side` that it leans to, if any. */
export const Leaning = ({ side, children }) => html`
  <div class="dotted">
    <span class="dot ${side?.tone}"></span>
    ${children}
  </div>
`;

export function TraitContrasts({ sides, wheres }) {
  const answer = usePaged(QUERY, wheres, {
    list: (data) => data.compare.traits,
    size: 8,
    name: "findings.page",
  });

  function content({ compare, pages }) {
    const rows = compare.traits.nodes;
    function voices(row, { key, chosen }) {
      const count = row[`voices${key.toUpperCase()}`];
      const filter = { scope: OF_PEOPLE, ...chosen, trait: row.trait, holds: row.holds ? "yes" : "no" };
      return html`
        <${Count} of=${count} href=${link("statements", "", filter)} />
        <small class="share">${share(count / compare[key].voices)}</small>
      `;
    }
    const cells = (row) => [
      html`
        <${Leaning} side=${isClear(row) && sides[row.z > 0 ? 0 : 1]}>
          <${Wording} text=${row.name} harm=${row.harm}>
            <a class="plain" href=${link("trait", row.trait)}>${row.name}</a>
          <//>
        <//>
      `,
      ...sides.map((side) => voices(row, side)),
      decimal(row.z),
      probability(row.q),
    ];
    const tallies = rows.map((row) => ({ label: row.name, left: row.voicesA, right: row.voicesB }));
    const names = sides.map(({ key, name }) => `${name} (of ${whole(compare[key].voices)})`);
    return html`
      ${
        pages.number === 1 &&
        !rows.some(isClear) &&
        html`
          <p role="note">None of these is clear: each may be chance.</p>
        `
      }
      <${Table}
        label="Findings"
        head=${["They…", ...sides.map(sideHeading), "z", "q"]}
        rows=${rows.map(cells)}
      />
      <${Save} rows=${pages.all} draw=${(figures) => figures.tallyFigure(tallies, names)} />
    `;
  }
  return html`
    <${Card}
      title="Findings"
      note="Voices, and their share of the side's. A dot marks the side that says it more, where q < 0.05."
    >
      <${Paged} from=${answer} none="One side expresses no trait.">${content}<//>
    <//>
  `;
}
