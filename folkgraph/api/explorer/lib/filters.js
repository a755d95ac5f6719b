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
];
const AT_LEAST = ["support", "authors", "ratingCount", "cohMean", "comMean", "domMean", "cr1Mean", "cr2Mean"];

/** A ClaimWhere. Given only an entity, a community and dates, it is a StatementWhere too. */
export function whereOf(params) {
  const where = {};
  for (const name of EQUAL) if (params[name]) where[name] = { eq: params[name] };
  for (const name of AT_LEAST) if (params[name]) where[name] = { gte: Number(params[name]) };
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

/** The entities and communities that there are to choose from. */
export const CHOICES = `{
  entities(where: { claimCount: { gt: 0 } }, sort: [{ name: ASC }], first: 1000) {
    nodes { id name claimCount }
  }
  communities(first: 1000) { nodes { name support } }
}`;
