import { upload } from "../lib/api.js";
import { percent } from "../lib/format.js";
import { reloadAll, useAction } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/html.js";
import { Card, Problem } from "./frame.js";
import { SignIn } from "./sign-in.js";

const COLUMNS = {
  text: "Text",
  id: "Id",
  author: "Author",
  community: "Community",
  time: "Time",
  url: "Link",
};

export function Upload({ owner }) {
  return html`
    <${Card}
      title="Add posts"
      note="Reddit dumps, X exports, CSV, xlsx, Parquet or plain text, compressed or not"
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
  const columns = useRef(null);
  const [over, setOver] = useState(false);
  const [sent, setSent] = useState(null);
  const sending = useAction(async (files) => {
    const chosen = new URLSearchParams([...new FormData(columns.current)].filter(([, value]) => value));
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
      <summary>Name a table's columns first, if they are unusual</summary>
      <form class="fields" ref=${columns}>
        ${Object.entries(COLUMNS).map(
          ([name, label]) => html`
            <label>
              <span>${label}</span>
              <input name=${name} />
            </label>
          `,
        )}
        <label>
          <span>Dates such as 01/02/2024</span>
          <select name="date_format">
            <option value="">Not stated</option>
            <option>day-first</option>
            <option>month-first</option>
          </select>
        </label>
      </form>
    </details>
  `;
}
