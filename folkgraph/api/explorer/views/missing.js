import { html } from "../lib/html.js";
import { link } from "../lib/route.js";
import { Heading } from "../parts/frame.js";

export default function Missing({ what = "page", why = "Its address may be mistyped." }) {
  return html`
    <${Heading} title="There is no such ${what}" lead=${why} />
    <div class="row">
      <a class="button" href=${link("")}>Go to the overview</a>
      <a class="button" href=${link("search")}>Search the claims</a>
    </div>
  `;
}
