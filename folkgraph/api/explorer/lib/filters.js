// From the parameters of an address to the API's filters.

const EQUAL = [
  "entity",
  "predicate",
  "sentiment",
  "derivation",
  "community",
  "platform",
  "mode",
  "template",
  "quantifier",
  "source",
  "stance",
  "kind",
  "facet",
  "finding",
];
const AT_LEAST = [
  "voices",
  "support",
  "authors",
  "ratingCount",
  "cohMean",
  "comMean",
  "domMean",
  "cr1Mean",
  "cr2Mean",
];

/** A kept column is filtered by a parameter such as `is:label` or `min:score`. */
const COLUMN_TESTS = { is: "eq", min: "gte", max: "lte" };

export function columnFilters(params) {
  const parts = Object.entries(params).map(([key, value]) => [...key.split(/:(.*)/s, 2), value]);
  return parts.filter(([test, name, value]) => name && value && Object.hasOwn(COLUMN_TESTS, test));
}

/** The parameters that choose among posts. A link to the rows behind a count carries them along. */
export const ofPosts = (params) =>
  Object.fromEntries(
    Object.entries(params).filter(([name]) =>
      /^(community|source|platform|since|until|also|(is|min|max):.+)$/s.test(name),
    ),
  );

/** The parameters for a year or a month, such as 2016 or 2016-03, within the dates that `params` allow. */
export function during(period, params = {}) {
  const [year, month] = period.split("-");
  const [since, until] = [
    `${year}-${month ?? "01"}-01`,
    new Date(Date.UTC(year, month ?? 12, 0)).toISOString().slice(0, 10),
  ];
  return {
    since: params.since > since ? params.since : since,
    until: params.until < until ? params.until : until,
  };
}

/** The filter of claims, statements, mentions or findings, as far as each has the fields that the parameters name. */
export function whereOf(params) {
  const where = {};
  for (const name of EQUAL) if (params[name]) where[name] = { eq: params[name] };
  for (const name of AT_LEAST) if (params[name]) where[name] = { gte: Number(params[name]) };
  if (params.scope === OF_PEOPLE) where.NOT = { scope: { eq: "state" } };
  else if (params.scope) where.scope = { eq: params.scope };
  if (params.community === NO_COMMUNITY) where.community = { isNull: true };
  if (params.facet === NO_FACET) where.facet = { isNull: true };
  if (params.also) where.groups = { includes: params.also };
  if (params.term) where.terms = { includes: params.term };
  const columns = columnFilters(params);
  if (columns.length) {
    where.column = columns.map(([test, name, value]) => ({
      name,
      [COLUMN_TESTS[test]]: test === "is" ? value : Number(value),
    }));
  }
  if (params.concept) where.concept = { name: { eq: params.concept } };
  if (params.negated) where.negated = { eq: params.negated === "yes" };
  if (params.since || params.until) {
    where.created = {
      ...(params.since && { gte: `${params.since}T00:00:00` }),
      ...(params.until && { lte: `${params.until}T23:59:59.999999` }),
    };
  }
  return where;
}

/** What an address says for a trait without a facet, and for a post without a community. */
export const NO_FACET = "other";
export const NO_COMMUNITY = "(none)";

/** The scopes that findings count. */
export const OF_PEOPLE = "not-state";
export const SCOPES = {
  [OF_PEOPLE]: "People and culture",
  people: "People",
  culture: "Culture",
  state: "State",
};
export const STANCES = {
  rejects: "Rejects it",
  reports: "Reports it",
  asks: "Asks about it",
  prescribes: "Prescribes it",
};
