// Filters on where and when a post was made, and on the columns that were kept with it.

import { counted } from "../lib/format.js";
import { useKept } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { Choice, Day, Entry, named } from "./fields.js";

const FEW_NUMBERS = 10; // so few are labels, such as 0 and 1, rather than a score

const byName = (one, other) => one.name.localeCompare(other.name);

const CHOICES = `{
  communities(first: 1000) { nodes { name } }
  facets {
    platforms { name } sources { name } columns { name numeric values(first: 50) { totalCount nodes { name } } }
  }
}`;

/** The names of the address's parameters start with `prefix`. */
export function PostFilters({ params, prefix = "", onlyCommunity }) {
  const { data: choices } = useKept(CHOICES);
  const field = (name, label) => ({ name: prefix + name, label, params });
  const given = (name) => params[prefix + name];
  // There is nothing to choose where all posts have the same.
  const choice = (name, label, nodes = []) =>
    (nodes.length > 1 || given(name)) &&
    html`
      <${Choice} key=${name} ...${field(name, label)} options=${named(nodes)} />
    `;

  function column({ name, numeric, values }) {
    const bound = (test, label) => html`
      <${Entry} ...${field(`${test}:${name}`, `“${name}”, ${label}`)} type="number" step="any" />
    `;
    const ranged =
      (numeric && values.totalCount > FEW_NUMBERS) || given(`min:${name}`) || given(`max:${name}`);
    const exact =
      values.totalCount > values.nodes.length
        ? html`
            <${Entry} ...${field(`is:${name}`, `Column “${name}”`)} />
          `
        : html`
            <${Choice} ...${field(`is:${name}`, `Column “${name}”`)} options=${named(values.nodes)} />
          `;
    return [
      (!ranged || given(`is:${name}`)) && exact,
      ranged && [bound("min", "at least"), bound("max", "at most")],
    ];
  }

  const communities = choice("community", "Community", choices?.communities.nodes.toSorted(byName));
  if (onlyCommunity) return communities;
  return html`
    ${communities} ${choice("source", "Source", choices?.facets.sources)}
    ${choice("platform", "Platform", choices?.facets.platforms)} ${choices?.facets.columns.map(column)}
    <${Day} ...${field("since", "Posted from")} />
    <${Day} ...${field("until", "Posted until")} />
  `;
}

/** A filter by date, or a chart of time, cannot place these posts. */
export const Undated = ({ posts }) =>
  posts > 0 &&
  html`
    <small role="note">
      ${counted(posts, "post has", "posts have")} no date and ${posts === 1 ? "is" : "are"} left out.
    </small>
  `;
