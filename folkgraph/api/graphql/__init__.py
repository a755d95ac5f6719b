"""The GraphQL schema and how it is run. Nothing here needs the web framework."""
