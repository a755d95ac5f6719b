import { graphql } from "../lib/api.js";
import { capitalized, counted, day, decimal, percent, rounded, voicesClaim, whole } from "../lib/format.js";
import { submitting, useAction, usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { go, link } from "../lib/route.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Button, Tabs, Unfolding } from "../parts/controls.js";
import { ClaimTraits } from "../parts/corrections.js";
import { Card, Count, Empty, Facts, Heading, Loaded, Problem, Table } from "../parts/frame.js";
import { CAUTION, HYPOTHESIS, Hypotheses } from "../parts/hypotheses.js";
import { PAGE, Paged, Pages } from "../parts/pages.js";
import { SAYING, Sayings } from "../parts/sayings.js";
import { Veiled } from "../parts/veil.js";
import Missing from "./missing.js";

const SCALES = ["coh", "com", "dom", "cr1", "cr2"];

const QUERY = `query ($id: ID!, $first: Int, $after: String) {
  claim(id: $id) {
    ${CLAIM} warmth competence traits { nodes { id says denies holds } } findings { nodes { id trait } }
    voices support groups subject predicate lemma object negated authors derivation negative neutral positive
    acceptability perThousand firstSeen lastSeen ratingCount ${SCALES.map((scale) => `${scale}Mean`).join(" ")}
    about { id name }
    mentions { nodes { id name } }
    contradictions(first: 10) { nodes { ${CLAIM} } }
    statements(where: { repeats: { isNull: false } }, sort: [{ voice: ASC }], first: $first, after: $after) {
      ${PAGE} nodes { ${SAYING} voice repeats }
    }
    mentionedBy { totalCount }
    hypotheses(sort: [{ qValue: ASC }], first: 10) { nodes { ${HYPOTHESIS} } }
    ratings(first: 50) { nodes { rater kind text ${SCALES.join(" ")} } }
  }
}`;

const REPEATS = `query ($id: ID!, $voice: Int, $first: Int, $after: String) {
  claim(id: $id) {
    list: statements(where: { voice: { eq: $voice }, repeats: { isNull: true } }, first: $first, after: $after) {
      ${PAGE} nodes { ${SAYING} }
    }
  }
}`;
const MENTIONED = `query ($id: ID!, $first: Int, $after: String) {
  claim(id: $id) { list: mentionedBy(first: $first, after: $after) { ${PAGE} nodes { ${SAYING} harm } } }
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
  const repeated = ({ voice, repeats }) =>
    repeats > 0 &&
    html`
      <${Unfolding} summary="${counted(repeats, "repeat or copy", "repeats or copies")} of this voice">
        <${Listed} query=${REPEATS} variables=${{ id: claim.id, voice }} name="voice${voice}.page" />
      <//>
    `;
  const tested = claim.hypotheses.nodes;
  const against = claim.contradictions.nodes;
  return html`
    <${Heading}
      above=${voicesClaim(claim.voices)}
      title=${html`
        <${Veiled} of=${claim}>“${claim.text}”<//>
      `}
      name="A claim about ${claim.about.name}"
    >
      <a class="button" href=${link("graph", "", { from: `claim:${claim.id}` })}>Show in the graph</a>
    <//>
    <div class="columns">
      <div class="stack">
        <${Card}
          title="Statements"
          note="As they were posted, one for each voice. Repeats and copies add no voice."
        >
          <${Sayings} sayings=${claim.statements.nodes} more=${repeated} />
          <${Pages} of=${pages} />
        <//>
        ${
          claim.mentionedBy.totalCount > 0 &&
          html`
            <${Card} title="Mentions" note="Posts that voice it without asserting it. They add no voice.">
              <${Listed} query=${MENTIONED} variables=${{ id: claim.id }} name="mentions.page" />
            <//>
          `
        }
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
        <${ClaimTraits} claim=${claim} owner=${owner} />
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

/** The statements or mentions that a query lists. `name` is the address's parameter for their page. */
function Listed({ query, variables, name }) {
  const answer = usePaged(query, variables, { list: (data) => data.claim?.list, size: 5, name });
  return html`
    <${Paged} from=${answer}>
      ${({ claim }) => html`
        <${Sayings} sayings=${claim.list.nodes} />
      `}
    <//>
  `;
}

function Details({ claim }) {
  const group = ({ id, name }) => prose` <a href=${link("entity", id)}>${name}</a>`;
  const count = (of) => html`
    <${Count} of=${of} href=${link("statements", "", { claim: claim.id })} />
  `;
  const seen = new Set([claim.firstSeen, claim.lastSeen].filter(Boolean).map(day));
  const facts = {
    Group: group(claim.about),
    "Also of":
      claim.groups?.length > 1 &&
      claim.groups.filter((id) => id !== claim.about.id).map((id) => group({ id, name: id })),
    Scope:
      claim.scope &&
      html`
        <a href=${link("search", "", { entity: claim.about.id, scope: claim.scope })}>${claim.scope}</a>
      `,
    Subject: claim.subject,
    Predicate: html`
      <a href=${link("search", "", { predicate: claim.lemma })}>${claim.predicate}</a>
      ${claim.negated && ", negated"}
    `,
    Object:
      claim.object &&
      html`
        <${Veiled} of=${claim}>${claim.object}<//>
      `,
    "Also names": claim.mentions.nodes.length > 0 && claim.mentions.nodes.map(group),
    Sentiment: prose`<span class="dot ${claim.sentiment}"></span> ${claim.sentiment},
      ${percent(claim[claim.sentiment])}`,
    ...Object.fromEntries(
      ["warmth", "competence", "harm"].map((name) => [
        capitalized(name),
        claim[name] != null && decimal(claim[name]),
      ]),
    ),
    Derivation: claim.derivation,
    Voices: count(claim.voices),
    Posts: count(claim.support),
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
