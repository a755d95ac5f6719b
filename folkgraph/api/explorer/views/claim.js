import { graphql } from "../lib/api.js";
import { community, day, decimal, percent, postsClaim, rounded, webAddress, whole } from "../lib/format.js";
import { submitting, useAction, usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Button, Card, Empty, Facts, Heading, Loaded, Problem, Table, Tabs } from "../parts/frame.js";
import { CAUTION, HYPOTHESIS, Hypotheses } from "../parts/hypotheses.js";
import { PAGE, Pages } from "../parts/pages.js";
import Missing from "./missing.js";

const SCALES = ["coh", "com", "dom", "cr1", "cr2"];

const QUERY = `query ($id: ID!, $first: Int, $after: String) {
  claim(id: $id) {
    ${CLAIM} subject predicate lemma object negated authors derivation negative neutral positive
    acceptability perThousand firstSeen lastSeen ratingCount ${SCALES.map((scale) => `${scale}Mean`).join(" ")}
    about { id name }
    mentions { nodes { id name } }
    contradictions(sort: [{ support: DESC }], first: 10) { nodes { ${CLAIM} } }
    statements(first: $first, after: $after) {
      ${PAGE} nodes { id sentence mode quantifier post { id platform community created url } }
    }
    hypotheses(sort: [{ qValue: ASC }], first: 10) { nodes { ${HYPOTHESIS} } }
    ratings(first: 50) { nodes { rater kind text ${SCALES.join(" ")} } }
  }
}`;

const SIMILAR = `query ($id: ID!, $where: ClaimWhere) {
  claim(id: $id) { similar(where: $where, first: 6) { nodes { ${CLAIM} similarity } } }
}`;
const HIDE = "mutation ($id: ID!, $reason: String!) { hideClaim(id: $id, reason: $reason) { id } }";

export default function Claim({ id, params, owner }) {
  const answer = usePaged(QUERY, { id }, { list: (data) => data.claim?.statements, size: 8 });
  return html`
    <${Loaded} from=${answer}>
      ${({ claim, pages }) =>
        claim
          ? html`
              <${Page} claim=${claim} pages=${pages} params=${params} owner=${owner} />
            `
          : html`
              <${Missing} what="claim" why="A curator may have hidden it, or its posts were forgotten." />
            `}
    <//>
  `;
}

function Page({ claim, pages, params, owner }) {
  const tested = claim.hypotheses.nodes;
  const against = claim.contradictions.nodes;
  return html`
    <${Heading} above=${postsClaim(claim.support)} title="“${claim.text}”">
      <a class="button" href=${link("graph", "", { from: `claim:${claim.id}` })}>Show in the graph</a>
    <//>
    <div class="columns">
      <div class="stack">
        <${Card} title="Statements" note="The sentences that make this claim, as they were posted">
          <ol class="list">
            ${claim.statements.nodes.map(
              (statement) => html`
                <${Statement} ...${statement} />
              `,
            )}
          </ol>
          <${Pages} of=${pages} />
        <//>
        ${
          against.length > 0 &&
          html`
            <${Card} title="Contradicting claims"><${Claims} claims=${against} /><//>
          `
        }
        ${
          tested.length > 0 &&
          html`
            <${Card} title="How the group itself talks" note=${CAUTION}>
              <${Hypotheses} hypotheses=${tested} />
            <//>
          `
        }
        <${Similar}
          id=${claim.id}
          entity=${claim.about.id}
          among=${params.similar === "others" ? "others" : "all"}
        />
      </div>
      <div class="stack">
        <${Details} claim=${claim} />
        <${Ratings} claim=${claim} />
        ${
          owner &&
          html`
            <${Hide} id=${claim.id} />
          `
        }
      </div>
    </div>
  `;
}

function Statement({ sentence, mode, quantifier, post }) {
  const source = webAddress(post.url);
  const about = [
    community(post),
    post.created && day(post.created),
    mode === "presupposed" ? "presupposed by a question" : mode,
    quantifier && `said of “${quantifier}”`,
  ];
  return html`
    <li>
      <blockquote class="quote">${sentence}</blockquote>
      <small>
        ${about.filter(Boolean).join(" · ")}
        ${
          source
            ? prose` · <a href=${source} target="_blank" rel="noreferrer nofollow">Source</a>`
            : prose` · <code>${post.id}</code>`
        }
      </small>
    </li>
  `;
}

function Details({ claim }) {
  const group = ({ id, name }) => prose` <a href=${link("entity", id)}>${name}</a>`;
  const seen = new Set([claim.firstSeen, claim.lastSeen].filter(Boolean).map(day));
  const facts = {
    Group: group(claim.about),
    Subject: claim.subject,
    Predicate: html`
      <a href=${link("search", "", { predicate: claim.lemma })}>${claim.predicate}</a>
      ${claim.negated && ", negated"}
    `,
    Object: claim.object,
    "Also names": claim.mentions.nodes.length > 0 && claim.mentions.nodes.map(group),
    Sentiment: prose`<span class="dot ${claim.sentiment}"></span> ${claim.sentiment},
      ${percent(claim[claim.sentiment])}`,
    Derivation: claim.derivation,
    "Known authors": claim.authors > 0 && whole(claim.authors),
    "Per thousand posts read": claim.perThousand && rounded(claim.perThousand),
    Acceptability: claim.acceptability != null && decimal(claim.acceptability),
    Seen: [...seen].join(" to "),
  };
  return html`
    <${Card} title="Details"><${Facts} of=${facts} /><//>
  `;
}

function Similar({ id, entity, among }) {
  const answer = useQuery(SIMILAR, {
    id,
    where: among === "others" ? { NOT: { entity: { eq: entity } } } : null,
  });
  const tabs = html`
    <${Tabs}
      label="About"
      name="similar"
      value=${among}
      options=${{ all: "Any group", others: "Other groups" }}
    />
  `;
  return html`
    <${Card} title="Similar claims" note="The nearest in meaning, with their cosine similarity" tools=${tabs}>
      <${Loaded} from=${answer}>
        ${({ claim }) => {
          const matches = claim?.similar.nodes ?? [];
          return matches.length
            ? html`
                <${Claims} claims=${matches} />
              `
            : html`
                <${Empty}>No other claim comes near it.<//>
              `;
        }}
      <//>
    <//>
  `;
}

function Ratings({ claim }) {
  const rows = claim.ratings.nodes.map((rating) => [
    html`
      ${rating.rater.slice(0, 10)}
      ${
        rating.kind === "model" &&
        html`
          <small>a model</small>
        `
      }
      ${
        rating.text !== claim.text &&
        html`
          <small>rated as “${rating.text}”</small>
        `
      }
    `,
    ...SCALES.map((scale) => rating[scale]),
  ]);
  if (claim.ratingCount) rows.unshift(["Mean", ...SCALES.map((scale) => decimal(claim[`${scale}Mean`]))]);
  return html`
    <${Card}
      title="Ratings"
      note=${rows.length > 0 && "The mean counts people's ratings of this wording only"}
    >
      ${
        rows.length
          ? html`
              <${Table}
                label="Ratings"
                head=${["Rater", ...SCALES.map((scale) => scale.toUpperCase())]}
                rows=${rows}
              />
            `
          : html`
              <small>
                ${prose`No ratings of this claim are published. <a href=${link("ratings")}>Run a study</a> to have
                a sample rated.`}
              </small>
            `
      }
    <//>
  `;
}

function Hide({ id }) {
  const hiding = useAction(async ({ reason }) => {
    await graphql(HIDE, { id, reason });
    go(link("ratings"));
  });
  return html`
    <${Card}
      title="Hide this claim"
      note="If it misreads its posts. It leaves the graph, exports and corpora until restored."
    >
      <form class="inquiry" onSubmit=${submitting(hiding.run)}>
        <input name="reason" aria-label="Reason" placeholder="Reason" maxlength="500" required />
        <${Button} off=${hiding.busy}>Hide<//>
      </form>
      <${Problem} error=${hiding.error} />
    <//>
  `;
}
