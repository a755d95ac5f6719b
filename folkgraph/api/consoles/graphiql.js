const FIRST_QUERY = `# These are claims found online. They are reported, not asserted, and many are false or offensive.
{
  claims(where: { entity: { eq: "german" } }, sort: [{ support: DESC }], first: 10) {
    totalCount
    nodes {
      text
      support
      sentiment
      statements(first: 2) {
        nodes { sentence post { community url } }
      }
    }
  }
}
`;

// The explorer keeps the token here once the sign-in link has been opened.
const token = localStorage.getItem("folkgraph-token");

ReactDOM.createRoot(document.getElementById("console")).render(
  React.createElement(GraphiQL, {
    fetcher: GraphiQL.createFetcher({
      url: "graphql",
      headers: token ? { authorization: `Bearer ${token}` } : {},
      enableIncrementalDelivery: false,
    }),
    defaultQuery: FIRST_QUERY,
    query: new URLSearchParams(location.search).get("query") ?? undefined,
  }),
);
