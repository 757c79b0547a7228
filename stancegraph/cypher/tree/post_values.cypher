// For each author in the population, these properties of each of her posts that has any of them.
MATCH (user:User&!LeftOut {author: true})
RETURN user.key AS key, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true})
  WHERE any(name IN $properties WHERE tweet[name] IS NOT NULL)
  UNWIND $properties AS name
  RETURN toString(tweet[name])
} AS values
