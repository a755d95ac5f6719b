// The explorer's frame. Each view is a module of views/, loaded when it is first shown.

import { graphql, json, signIn, signOut } from "./lib/api.js";
import { reloadAll, submitting, useInterval, useListener, useLoad } from "./lib/hooks.js";
import { html, render, useEffect, useRef } from "./lib/html.js";
import { go, link, useRoute } from "./lib/route.js";
import { Loaded } from "./parts/frame.js";
import { Brand, Notice } from "./parts/notice.js";

const MENU = {
  "": "Overview",
  findings: "Findings",
  traits: "Traits",
  rising: "Rising",
  search: "Claims",
  mentions: "Mentions",
  compare: "Compare",
  graph: "Graph",
  ratings: "Ratings",
  sandbox: "Sandbox",
};
const VIEWS = [
  ...Object.keys(MENU),
  "entity",
  "finding",
  "trait",
  "claim",
  "statements",
  "read",
  "hypothesis",
  "sign-in",
];

function App() {
  const route = useRoute();
  const session = useLoad(() => json("session"));
  const main = useRef(null);
  const place = link(route.view, route.id);
  const first = useRef(place);
  useEffect(() => {
    if (place === first.current) return;
    first.current = null;
    scrollTo(0, 0);
    if (!main.current.contains(document.activeElement)) main.current.focus({ preventScroll: true });
  }, [place]);

  const content = ({ reader, owner }) =>
    reader
      ? html`
          <${View} key=${place} ...${route} owner=${owner} />
          <${Follower} />
        `
      : html`
          <${View} key="private" ...${route} view="sign-in" />
        `;

  return html`
    <button class="skip" onClick=${() => main.current.focus()}>Skip to the content</button>
    <${Masthead} view=${route.view} />
    <${Notice} />
    <main class="frame" tabindex="-1" ref=${main}><${Loaded} from=${session}>${content}<//></main>
    <footer class="frame">
      <a href="graphql">GraphQL</a>
      <a href="docs">REST API</a>
      ${
        session.data?.owner
          ? html`
              <a href=${link("")} onClick=${() => (signOut(), reloadAll())}>Sign out</a>
            `
          : html`
              <a href=${link("sign-in")}>Sign in</a>
            `
      }
    </footer>
  `;
}

function Masthead({ view }) {
  useListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    document.querySelector("[name=q]").focus();
  });
  return html`
    <header class="masthead">
      <div class="frame">
        <${Brand} href=${link("")} />
        <nav aria-label="Views">
          ${Object.entries(MENU).map(
            ([name, text]) => html`
              <a href=${link(name)} aria-current=${name === view ? "page" : null}>${text}</a>
            `,
          )}
        </nav>
        ${
          view !== "search" &&
          html`
            <form role="search" onSubmit=${submitting((fields) => go(link("search", "", fields)))}>
              <input
                type="search"
                name="q"
                placeholder="Search claims"
                aria-label="Search claims"
                aria-keyshortcuts="/"
              />
            </form>
          `
        }
      </div>
    </header>
  `;
}

function View({ view, ...rest }) {
  const module = useLoad(() => import(`./views/${VIEWS.includes(view) ? view || "overview" : "missing"}.js`));
  return html`
    <${Loaded} from=${module}>
      ${(loaded) => html`
        <${loaded.default} ...${rest} />
      `}
    <//>
  `;
}

/** Loads the page's data again when another graph has been published. */
function Follower() {
  const shown = useRef(undefined);
  async function look() {
    // While the server is away, the page keeps what it has.
    const answer = await graphql("{ status { graph } }").catch(() => null);
    if (!answer) return;
    if (shown.current !== undefined && shown.current !== answer.status.graph) reloadAll();
    shown.current = answer.status.graph;
  }
  useEffect(() => void look(), []);
  useInterval(look, 2000);
  useListener("hashchange", look); // a new view may already show a graph that is gone again by the next look
}

/** The link that `folkgraph serve` prints ends in #code=…, which buys the token once. */
async function redeemCode() {
  const [, code] = location.hash.match(/^#code=(.*)/) ?? [];
  if (code === undefined) return;
  history.replaceState(null, "", link(""));
  try {
    signIn((await json("session", { method: "POST", body: { code } })).token);
    reloadAll();
  } catch {
    if (!(await json("session")).owner) location.replace(link("sign-in", "", { link: "used" }));
  }
}

addEventListener("hashchange", redeemCode);
await redeemCode();
render(
  html`
    <${App} />
  `,
  document.body,
);
