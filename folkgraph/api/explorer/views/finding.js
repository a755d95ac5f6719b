import Missing from "./missing.js";
import { OF_PEOPLE, ofPosts, whereOf } from "../lib/filters.js";
import { between, counted, decimal, probability, rounded, whole } from "../lib/format.js";
import { useAction, usePaged, useQuery } from "../lib/hooks.js";
import { html, prose } from "../lib/html.js";
import { link, varied } from "../lib/route.js";
import { Bars } from "../parts/bars.js";
import { useGroups } from "../parts/choices.js";
import { CLAIM, Claims } from "../parts/claims.js";
import { Button } from "../parts/controls.js";
import { correctTrait } from "../parts/corrections.js";
import { Course } from "../parts/course.js";
import { Choice, named } from "../parts/fields.js";
import { FindingTests } from "../parts/finding-tests.js";
import { FINDING, Findings, veilOf } from "../parts/findings.js";
import { Card, Count, Empty, Facts, Heading, Loaded, Problem } from "../parts/frame.js";
import { PAGE, Paged } from "../parts/pages.js";
import { PostFilters, Undated } from "../parts/post-filters.js";
import { SAYING, Sayings } from "../parts/sayings.js";
import { Veiled } from "../parts/veil.js";

const QUERY = `query ($id: ID!, $where: FindingWhere) {
  overall: finding(id: $id) { ${FINDING} }
  finding(id: $id, where: $where) {
    voices against mentions posts perThousand low high z q
    opposite { ${FINDING} }
    communities(first: 8) { nodes { name voices } }
    sources(first: 8) { nodes { name voices } }
  }
}`;
const QUOTES = `query ($id: ID!, $where: FindingWhere, $side: QuoteSide!, $first: Int, $after: String) {
  finding(id: $id, where: $where) { quotes(side: $side, first: $first, after: $after) { ${PAGE} nodes { ${SAYING} harm } } }
}`;
const CLAIMS = `query ($where: ClaimWhere, $first: Int, $after: String) {
  claims(where: $where, sort: [{ matchingVoices: DESC }], first: $first, after: $after) { ${PAGE} nodes { ${CLAIM} } }
}`;

const SIDES = {
  for: ["For", "One sentence of each voice that says so", "Nobody says so."],
  against: [
    "Against",
    "One sentence of each voice that says the opposite, or rejects it",
    "Nobody says the opposite.",
  ],
  mention: [
    "Mentions",
    "Posts that report, ask about or reject it. They add no voice for it.",
    "There are none.",
  ],
};

export default function Finding({ id, params, owner }) {
  const where = whereOf(ofPosts(params));
  const answer = useQuery(QUERY, { id, where });
  return html`
    <${Loaded} from=${answer}>
      ${(data) =>
        data.overall
          ? html`
              <${Page} finding=${data.overall} counts=${data.finding} ...${{ where, params, owner }} />
            `
          : html`
              <${Missing} what="finding" why="Its claims may have been hidden, corrected or forgotten." />
            `}
    <//>
  `;
}

function Page({ finding, counts, where, params, owner }) {
  const { id, about, trait } = finding;
  const quotes = (side) => html`
    <${Quotes} ...${{ finding, side, where }} wanted=${params.side === side} />
  `;
  const lead = prose`About <a href=${link("entity", about.id)}>${about.name}</a>. See
    <a href=${link("trait", trait)}>of whom else it is said</a>.`;
  return html`
    <${Heading}
      above="${counted(counts?.voices ?? 0, "voice says", "voices say")} that"
      title=${html`
        <${Veiled} of=${veilOf(finding)}>${finding.text}<//>
      `}
      name="A finding about ${about.name}"
      lead=${lead}
    />
    <${Narrowing} params=${params} where=${{ ...where, id: { eq: id } }} />
    ${
      counts
        ? html`
            <${Figures} finding=${finding} counts=${counts} params=${params} />
            <div class="columns even">${quotes("for")} ${quotes("against")}</div>
            <div class="columns even">
              <div class="stack">
                <${Course} id=${id} params=${params} />
                ${quotes("mention")}
              </div>
              <div class="stack">
                <${Places} counts=${counts} />
                ${
                  counts.opposite &&
                  html`
                    <${Card} title="The other side">
                      <${Findings} findings=${[counts.opposite]} within=${params} />
                    <//>
                  `
                }
                <${Members} ...${{ finding, params, owner }} />
                <${FindingTests} id=${id} owner=${owner} />
              </div>
            </div>
          `
        : html`
            <${Empty} title="No voice says so under these filters">Remove one of them.<//>
          `
    }
  `;
}

function Narrowing({ params, where }) {
  const groups = useGroups().data?.entities.nodes;
  const undated = useQuery("query ($where: FindingWhere) { undatedFindingPosts(where: $where) }", { where });
  const count = Object.keys(ofPosts(params)).length;
  return html`
    <details open=${count > 0}>
      <summary>Count only some posts</summary>
      <div class="fields">
        <${Choice} label="Who are also" name="also" params=${params} options=${named(groups)} />
        <${PostFilters} params=${params} />
      </div>
      ${
        count > 0 &&
        html`
          <div class="row">
            <a href=${link("finding", where.id.eq)}>Clear</a>
            <${Undated} posts=${undated.data?.undatedFindingPosts} />
          </div>
        `
      }
    </details>
  `;
}

function Figures({ finding, counts, params }) {
  const side = (count, side) => html`
    <${Count} of=${count} href=${varied({ side })} />
  `;
  const posts = {
    ...ofPosts(params),
    entity: finding.about.id,
    scope: OF_PEOPLE,
    trait: finding.trait,
    holds: finding.holds ? "yes" : "no",
  };
  const figures = {
    "voices for": side(counts.voices, "for"),
    "voices against": side(counts.against, "against"),
    mentions: side(counts.mentions, "mention"),
    "posts for": html`
      <${Count} of=${counts.posts} href=${link("statements", "", posts)} />
    `,
    [`per thousand posts read (${between([counts.low, counts.high], rounded)})`]:
      counts.perThousand != null && rounded(counts.perThousand),
    [`z against other groups (q ${probability(counts.q)})`]: counts.z != null && decimal(counts.z),
  };
  return html`
    <${Facts} large of=${figures} />
  `;
}

function Quotes({ finding, side, where, wanted }) {
  const [title, note, none] = SIDES[side];
  const list = (data) => data.finding?.quotes;
  const answer = usePaged(
    QUOTES,
    { id: finding.id, where, side: side.toUpperCase() },
    { list, size: 5, name: `${side}.page` },
  );
  const count = answer.busy || answer.error ? "" : `: ${whole(list(answer.data)?.totalCount ?? 0)}`;
  return html`
    <${Card} title="${title}${count}" note=${note} wanted=${wanted && !answer.busy}>
      <${Paged} from=${answer} none=${none}>
        ${(data) => html`
          <${Sayings} sayings=${list(data).nodes} veil=${veilOf(finding)} />
        `}
      <//>
    <//>
  `;
}

function Places({ counts }) {
  const lists = {
    community: ["Communities", counts.communities.nodes],
    source: ["Sources", counts.sources.nodes],
  };
  const rows = (filter, places) =>
    places.map(({ name, voices }) => ({
      label: name,
      value: voices,
      href: varied({ [filter]: name, side: "for" }),
    }));
  return html`
    <${Card} title="Where it is said" note="By voices. Choose a place to count only its posts.">
      ${Object.entries(lists).map(
        ([filter, [title, places]]) =>
          places.length > 0 &&
          html`
            <h3>${title}</h3>
            <${Bars} rows=${rows(filter, places)} measure="voices" />
          `,
      )}
    <//>
  `;
}

function Members({ finding, params, owner }) {
  const where = whereOf({ ...ofPosts(params), finding: finding.id });
  const answer = usePaged(CLAIMS, { where }, { list: (data) => data.claims, size: 8, name: "claims.page" });
  const correcting = useAction(correctTrait);
  const tools = (claim) => html`
    <${Button}
      leaves
      off=${correcting.busy}
      title="It does not express this trait"
      onClick=${() => correcting.run(claim.id, finding.trait, null)}
    >
      Remove
    <//>
  `;
  return html`
    <${Card} title="Its claims" note="The wordings that were taken to say so">
      <${Problem} error=${correcting.error} />
      <${Paged} from=${answer}>
        ${({ claims }) => html`
          <${Claims} claims=${claims.nodes} within=${params} tools=${owner ? tools : null} />
        `}
      <//>
    <//>
  `;
}
