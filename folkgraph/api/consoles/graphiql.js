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

// The explorer keeps the token here. It is read for each request, so Sign out takes effect in this tab too.
function fetchSignedIn(url, options) {
  const token = localStorage.getItem("folkgraph-token");
  const headers = new Headers(options.headers);
  if (token && !headers.has("authorization")) headers.set("authorization", `Bearer ${token}`);
  return fetch(url, { ...options, headers });
}

ReactDOM.createRoot(document.getElementById("console")).render(
  React.createElement(GraphiQL, {
    fetcher: GraphiQL.createFetcher({
      url: "graphql",
      fetch: fetchSignedIn,
      enableIncrementalDelivery: false,
    }),
    defaultQuery: FIRST_QUERY,
    query: new URLSearchParams(location.search).get("query") ?? undefined,
  }),
);
