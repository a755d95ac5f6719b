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
  "scope",
  "stance",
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

/** A ClaimWhere, a StatementWhere or a MentionWhere, as far as each has the fields that the parameters name. */
export function whereOf(params) {
  const where = {};
  for (const name of EQUAL) if (params[name]) where[name] = { eq: params[name] };
  for (const name of AT_LEAST) if (params[name]) where[name] = { gte: Number(params[name]) };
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

/** What there is to choose from. Groups of which nothing is said are left out. */
export const CHOICES = `{
  entities(
    where: { OR: [{ claimCount: { gt: 0 } }, { mentionCount: { gt: 0 } }] }, sort: [{ name: ASC }], first: 1000
  ) { nodes { id name kind voices claimCount mentionCount } }
  communities(first: 1000) { nodes { name } }
  facets {
    platforms { name } sources { name } columns { name numeric values(first: 50) { totalCount nodes { name } } }
  }
}`;

export const SCOPES = { people: "People", culture: "Culture", state: "State" };
export const STANCES = {
  rejects: "Rejects it",
  reports: "Reports it",
  asks: "Asks about it",
  prescribes: "Prescribes it",
};
