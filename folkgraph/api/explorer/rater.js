// The page behind a personal link, /rate#SECRET. It asks the server for nothing but this rater's study.

import { json, request } from "./lib/api.js";
import { counted } from "./lib/format.js";
import { submitting, useAction, useListener, useLoad } from "./lib/hooks.js";
import { html, prose, render, useLayoutEffect, useRef, useState } from "./lib/html.js";
import { Button } from "./parts/controls.js";
import { Empty, Loaded, Problem } from "./parts/frame.js";
import { Brand } from "./parts/notice.js";

// Only letters and digits can be a secret; a mail program may have added a full stop or a bracket.
const token = location.hash.replace(/\W/g, "");

function Page() {
  const assignment = useLoad(() => json("rating", { token }));
  return html`
    <header class="masthead">
      <div class="frame">
        <${Brand} />
        <small>You can stop at any time; this link resumes.</small>
      </div>
    </header>
    <main class="frame">
      <${Loaded} from=${assignment}>
        ${(data) => html`
          <${Study} ...${data} />
        `}
      <//>
    </main>
  `;
}

function Study({ rubric, items, scores: earlier }) {
  const [scores, setScores] = useState(earlier);
  const unrated = (rated, from) => {
    const open = items.map((_, place) => place).filter((place) => !rated[items[place].id]);
    return open.find((place) => place >= from) ?? open[0] ?? items.length;
  };
  const [place, setPlace] = useState(() => unrated(earlier, 0));
  const item = items[place];
  const done = Object.keys(scores).length;

  // Saves go one after another, so the last answers given are the last that the server hears.
  const sent = useRef(Promise.resolve());
  async function save(given) {
    const put = () => request(`rating/items/${item.id}`, { method: "PUT", token, body: given });
    await (sent.current = sent.current.then(put, put));
    setScores((before) => ({ ...before, [item.id]: given }));
  }
  // The rater may have gone back to another item while this one was saved.
  const next = () =>
    setPlace((now) => (now === place ? unrated({ ...scores, [item.id]: true }, place) : now));

  const back = html`
    <${Button} type="button" off=${!place} onClick=${() => setPlace(place - 1)}>Previous item<//>
  `;
  return html`
    <h1 class="unseen">Rate ${rubric.name}</h1>
    <small>${rubric.instructions}</small>
    <label>
      <span role="status">${item && `Item ${place + 1} of ${items.length} · `}${done} saved</span>
      <progress max=${items.length} value=${done}></progress>
    </label>
    ${
      item
        ? html`
            <${Item}
              key=${item.id}
              item=${item}
              scales=${rubric.scales}
              saved=${scores[item.id]}
              save=${save}
              next=${next}
              back=${back}
            />
          `
        : html`
            <section class="card">
              <${Empty} title="Thank you: that was the last item">
                ${counted(done, "rating is", "ratings are")} saved. You can close this page.
              <//>
              <div class="row">${back}</div>
            </section>
          `
    }
  `;
}

function Item({ item, scales, saved, save, next, back }) {
  const form = useRef(null);
  const saving = useAction(async () => {
    const fields = form.current.elements;
    const answers = () => Object.fromEntries(scales.map(({ name }) => [name, Number(fields[name].value)]));
    // An answer may be corrected while a slow save is on its way.
    for (let sent; JSON.stringify(sent) !== JSON.stringify(answers());) await save((sent = answers()));
    next();
  });
  const groups = () => [...form.current.querySelectorAll("[role=radiogroup]")];
  function focus(place) {
    const group = groups()[place];
    (
      group?.querySelector(":checked") ??
      group?.querySelector("input") ??
      form.current.querySelector(".primary")
    ).focus();
  }
  useLayoutEffect(() => focus(0), []);

  /** A click goes on to the next open question, so that a number typed afterwards answers that one. */
  function click(event) {
    const option = event.target.closest("label")?.control;
    if (!option || !event.detail) return; // the arrow keys also click, and they stay in their question
    if (event.target !== option) event.preventDefault();
    option.checked = true;
    focus(groups().findIndex((group) => !group.querySelector(":checked")));
  }

  useListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const focused = groups().findIndex((group) => group.contains(document.activeElement));
    const unanswered = groups().findIndex((group) => !group.querySelector(":checked"));
    const place = [focused, unanswered, scales.length].find((found) => found >= 0);
    const option = /^\d$/.test(event.key) && groups()[place]?.querySelector(`[value="${event.key}"]`);
    if (option) {
      option.checked = true;
      focus(place + 1);
    } else if (event.key === "Backspace") {
      focus(Math.max(place - 1, 0));
    }
  });

  return html`
    <form
      class="card"
      ref=${form}
      onSubmit=${submitting(() => saving.busy || saving.run())}
      aria-labelledby="item"
    >
      <blockquote class="item" id="item">${item.text}</blockquote>
      <div class="answers" onClick=${click}>
        ${scales.map(
          (scale) => html`
            <${Scale} ...${scale} saved=${saved?.[scale.name]} />
          `,
        )}
      </div>
      <${Problem} error=${saving.error && new Error(`not saved, since ${saving.error.message}`)} />
      <div class="pages">
        <small>
          ${prose`Type each answer's number, then <kbd>Enter</kbd>. <kbd>Backspace</kbd> goes up.`}
        </small>
        ${back}
        <button class="primary">Save and go on</button>
      </div>
    </form>
  `;
}

function Scale({ name, title, question, labels, lowest, saved }) {
  return html`
    <div class="scale" role="radiogroup" aria-label="${title}: ${question}">
      <div>
        ${question}
        <small>${title}</small>
      </div>
      <div class="row">
        ${labels.map(
          (label, step) => html`
            <label>
              <input
                class="unseen"
                type="radio"
                name=${name}
                value=${lowest + step}
                defaultChecked=${lowest + step === saved}
                required
              />
              <kbd>${lowest + step}</kbd>
              ${label}
            </label>
          `,
        )}
      </div>
    </div>
  `;
}

// Another rater's link, pasted into this tab, changes only the fragment.
addEventListener("hashchange", () => location.reload());
render(
  html`
    <${Page} />
  `,
  document.body,
);
