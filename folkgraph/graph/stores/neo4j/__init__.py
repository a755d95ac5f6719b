"""Neo4j as the store: finding the server, publishing to it, and running a private one."""
