import { html, prose } from "../lib/html.js";
import { VeilSwitch } from "./veil.js";

export const Brand = ({ href }) => html`
  <${href ? "a" : "span"} class="brand" href=${href}>
    <img src="explorer/icon.svg" width="24" height="24" alt="" />
    folkgraph
  <//>
`;

export const Notice = () => html`
  <aside class="notice" aria-label="About these claims">
    <div class="frame">
      <p>
        ${prose`<strong>These are claims found online, not facts.</strong> Many are false or offensive,
          and they are a sample of the platforms that were read, not of what people believe.`}
      </p>
      <${VeilSwitch} />
    </div>
  </aside>
`;
