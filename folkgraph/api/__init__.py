"""The HTTP server: GraphQL, REST and the explorer's files. It never imports torch."""
