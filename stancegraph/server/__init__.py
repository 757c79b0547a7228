"""The Neo4j behind a study: a private one that we fetch and run, or the user's own."""
