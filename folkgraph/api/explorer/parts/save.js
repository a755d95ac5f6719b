import { saveReport } from "../lib/api.js";
import { csvOf, saveFile, svgOf } from "../lib/files.js";
import { whereOf } from "../lib/filters.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Button } from "./controls.js";
import { Problem } from "./frame.js";

/**
 * Saves the chart above it, in a file named after its card. `draw` gets the module of figures, and gives an SVG
 * element; `rows` gives the data.
 */
export function Save({ rows, draw }) {
  const saving = useAction(async (button, extension, content) => {
    const title = button.closest(".card").ariaLabel;
    const name = title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      .join("-");
    saveFile(await content(), `${name}.${extension}`);
  });
  const formats = {
    svg: async () => svgOf(await draw(await import("./figures.js"))),
    csv: async () => csvOf(await rows()),
  };
  return html`
    <div class="save">
      <${Problem} error=${saving.error} />
      ${Object.entries(formats).map(
        ([extension, content]) => html`
          <button
            aria-label="Save as ${extension.toUpperCase()}"
            onClick=${({ target }) => saving.run(target, extension, content)}
          >
            ${extension.toUpperCase()}
          </button>
        `,
      )}
    </div>
  `;
}

/** `within` are the parameters of the claims to report on. */
export function ReportButton({ within = {} }) {
  const saving = useAction(() => saveReport(whereOf(within)));
  return html`
    <${Problem} error=${saving.error} />
    <${Button}
      off=${saving.busy}
      onClick=${saving.run}
      title="One page with findings, sources and methods, to go with a paper"
    >
      Save a report
    <//>
  `;
}
