"""What is stored in Neo4j: the one way in, the one way out, and the record of what is current."""
