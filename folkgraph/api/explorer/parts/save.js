import { csvOf, saveFile, svgOf } from "../lib/files.js";
import { useAction } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Problem } from "./frame.js";

/** Saves the chart above it. `draw` gives its SVG element; `rows` are its data. Its card names the file. */
export function Save({ rows, draw }) {
  const saving = useAction(async (button, extension, content) => {
    const title = button.closest(".card").ariaLabel;
    const name = title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      .join("-");
    saveFile(await content(), `${name}.${extension}`);
  });
  const formats = { svg: async () => svgOf(await draw()), csv: () => csvOf(rows) };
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
