"""From matrices and embeddings to answers. Nothing here knows of Neo4j, files or the terminal."""
