import { upload } from "../lib/api.js";
import { percent } from "../lib/format.js";
import { reloadAll, useAction } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/html.js";
import { Card, Problem } from "./frame.js";
import { SignIn } from "./sign-in.js";

// The parameters of POST /ingest, each with its label and perhaps an example.
const COLUMNS = {
  text: ["Text", "name or number"],
  id: ["Id"],
  author: ["Author"],
  community: ["Community"],
  time: ["Time"],
  url: ["Link"],
};
const WHOLE_FILE = {
  source_name: ["Name of the source", "the file's name"],
  community_name: ["Community of all posts"],
  platform_name: ["Platform of all posts"],
  encoding: ["Encoding", "e.g. cp1252"],
};

const inputs = (fields) =>
  Object.entries(fields).map(
    ([name, [label, example]]) => html`
      <label>
        <span>${label}</span>
        <input name=${name} placeholder=${example} />
      </label>
    `,
  );

export function Upload({ owner }) {
  return html`
    <${Card}
      title="Add posts"
      note="Exports of Reddit, X, Bluesky, Mastodon, YouTube or Telegram; tables; or plain text"
    >
      ${
        owner
          ? html`
              <${Chooser} />
            `
          : html`
              <${SignIn} to="upload a file" />
            `
      }
    <//>
  `;
}

function Chooser() {
  const options = useRef(null);
  const [over, setOver] = useState(false);
  const [sent, setSent] = useState(null);
  const sending = useAction(async (files) => {
    const { keep, ...rest } = Object.fromEntries(new FormData(options.current));
    const pairs = [...Object.entries(rest), ...keep.split(/[,;]/).map((name) => ["keep", name])];
    const chosen = new URLSearchParams(
      pairs.map(([name, value]) => [name, value.trim()]).filter(([, value]) => value),
    );
    for (const file of files) {
      const form = new FormData();
      form.set("file", file);
      setSent({ name: file.name, share: 0 });
      await upload(`ingest?${chosen}`, form, (share) => setSent({ name: file.name, share }));
      reloadAll();
    }
  });
  const send = (files) => files.length && sending.run([...files]);
  function drag(event) {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") send(event.dataTransfer.files);
  }
  function choose({ target }) {
    send(target.files);
    target.value = ""; // so that the same file can be chosen again
  }
  return html`
    <label class="drop ${over ? "over" : ""}" onDragOver=${drag} onDragLeave=${drag} onDrop=${drag}>
      <strong>Choose files, or drop them here</strong>
      <span>Authors' names become pseudonyms as the posts are read.</span>
      <input class="unseen" type="file" multiple onChange=${choose} />
    </label>
    ${
      sending.busy &&
      sent &&
      html`
        <label>
          <span>Sending ${sent.name}: ${percent(sent.share)}</span>
          <progress value=${sent.share}></progress>
        </label>
      `
    }
    ${
      sending.done &&
      html`
        <small role="status">${sent.name} was received. Its job shows how far it has come.</small>
      `
    }
    <${Problem} error=${sending.error} />
    <details>
      <summary>Options: set them before you choose the file</summary>
      <form class="stack" ref=${options}>
        <div class="fields single">
          ${inputs({ keep: ["Columns to keep, for filtering", "e.g. label, score"] })}
        </div>
        <div class="fields">${inputs(WHOLE_FILE)}</div>
        <h3>Columns, where their names are unusual</h3>
        <div class="fields">
          ${inputs(COLUMNS)}
          <label>
            <span>Dates like 01/02</span>
            <select name="date_format">
              <option value="">Not stated</option>
              <option>day-first</option>
              <option>month-first</option>
            </select>
          </label>
        </div>
      </form>
    </details>
  `;
}
