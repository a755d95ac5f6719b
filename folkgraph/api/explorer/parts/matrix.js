// Groups against traits.

import { graphql } from "../lib/api.js";
import { whereOf } from "../lib/filters.js";
import { percent, whole } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { SIDES, harmOf, sideOf } from "../lib/traits.js";
import { Card, Empty, Loaded, Table } from "./frame.js";
import { Save } from "./save.js";
import { Wording } from "./veil.js";

const GROUPS = `query ($where: EntityWhere) {
  entities(where: $where, sort: [{ voices: DESC }], first: 14) { nodes { id name } }
}`;
const FINDINGS = `query ($where: FindingWhere) {
  findings(where: $where, first: 1000) { nodes { id entity trait holds voices z ofTrait { ${SIDES} } } }
}`;
const ROWS = 24;

/** The groups with most voices, and the sides of traits that most voices put them on. */
async function loadMatrix({ kind, facet }) {
  const largest = (await graphql(GROUPS, { where: { ...whereOf({ kind }), findingCount: { gt: 0 } } }))
    .entities.nodes;
  const where = { ...whereOf({ facet }), entity: { in: largest.map((group) => group.id) } };
  const strongest = async (more) => {
    const { findings } = await graphql(FINDINGS, { where: { ...where, ...more } });
    const sides = Map.groupBy(findings.nodes, (finding) => `${finding.trait} ${finding.holds}`);
    const total = (cells) => cells.reduce((sum, cell) => sum + cell.voices, 0);
    return [...sides.values()].sort((one, other) => total(other) - total(one)).slice(0, ROWS);
  };
  // The first answer may be cut short before a row's small cells, so those rows are asked for whole.
  const traits = (await strongest()).map(([cell]) => cell.trait);
  const sides = await strongest({ trait: { in: traits } });
  const groups = largest.filter(({ id }) => sides.flat().some((cell) => cell.entity === id));
  const rows = sides.map((cells) => ({
    trait: cells[0].trait,
    label: sideOf(cells[0].ofTrait, cells[0].holds),
    harm: harmOf(cells[0].ofTrait, cells[0].holds),
    cells: groups.map((group) => ({
      group: group.name,
      voices: 0,
      ...cells.find(({ entity }) => entity === group.id),
    })),
  }));
  return { groups, rows };
}

export function Matrix({ params: { kind, facet } }) {
  const answer = useLoad(() => loadMatrix({ kind, facet }), `${kind} ${facet}`);
  return html`
    <${Card}
      title="Groups against traits"
      note="Voices. The stronger a cell's colour, the more it is said of this group than of others."
    >
      <${Loaded} from=${answer}>
        ${(matrix) =>
          matrix.rows.length
            ? html`
                <${Grid} ...${matrix} />
              `
            : html`
                <${Empty}>No finding matches.<//>
              `}
      <//>
    <//>
  `;
}

function Grid({ groups, rows }) {
  const data = rows.flatMap(({ label, cells }) =>
    cells.map(({ group, voices, z }) => ({ trait: label, group, voices, z })),
  );
  const most = Math.max(1, ...data.map((cell) => cell.z ?? 0));
  const depth = (cell) => 0.06 + (0.5 * Math.max(cell.z ?? 0, 0)) / most;
  const cell = (cell) =>
    cell.id
      ? html`
          <a
            class="cell"
            style=${{ "--depth": percent(depth(cell)) }}
            href=${link("finding", cell.id, { side: "for" })}
          >
            ${whole(cell.voices)}
          </a>
        `
      : "";
  const shaded = ({ label, cells }) => ({
    label,
    cells: cells.map((cell) => ({ ...cell, depth: depth(cell) })),
  });
  const draw = (figures) =>
    figures.matrixFigure(
      rows.map(shaded),
      groups.map((group) => group.name),
    );
  return html`
    <div class="matrix">
      <${Table}
        label="Groups against traits"
        head=${[
          "They…",
          ...groups.map(
            ({ id, name }) => html`
              <a class="plain" href=${link("entity", id)}>${name}</a>
            `,
          ),
        ]}
        rows=${rows.map(({ trait, label, harm, cells }) => [
          html`
            <${Wording} text=${label} harm=${harm}>
              <a class="plain" href=${link("trait", trait)}>${label}</a>
            <//>
          `,
          ...cells.map(cell),
        ])}
      />
    </div>
    <${Save} rows=${() => data} draw=${draw} />
  `;
}
