// The baseline: Neo4j's own GraphQL library on GraphQL Yoga, over the graph that folkgraph published.
import cluster from "node:cluster";
import { createServer } from "node:http";
import { Neo4jGraphQL } from "@neo4j/graphql";
import { createYoga } from "graphql-yoga";
import neo4j from "neo4j-driver";

const typeDefs = `
  type Claim @node {
    id: ID!
    entity: String!
    lemma: String!
    subject: String!
    predicate: String!
    object: String!
    negated: Boolean!
    text: String!
    support: Int!
    voices: Int!
    negative: Float!
    sentiment: String!
    statements: [Statement!]! @relationship(type: "SUPPORTS", direction: IN)
  }
  type Statement @node {
    id: ID!
    sentence: String!
    post: [Post!]! @relationship(type: "FOUND_IN", direction: OUT)
  }
  type Post @node {
    community: String
    url: String
  }
`;

const { NEO4J_URI, NEO4J_PASSWORD, PROCESSES } = process.env;

if (cluster.isPrimary) {
  for (let started = 0; started < Number(PROCESSES); started++) cluster.fork();
  cluster.once("listening", (_, { port }) => console.error(`http://127.0.0.1:${port}/graphql`));
} else {
  const driver = neo4j.driver(NEO4J_URI, neo4j.auth.basic("neo4j", NEO4J_PASSWORD));
  const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
  const context = { sessionConfig: { database: "neo4j" } };
  createServer(createYoga({ schema, context, logging: false })).listen(0, "127.0.0.1");
}
