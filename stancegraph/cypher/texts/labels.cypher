// For each author in the population, her posts that have the first of these properties, with all.
MATCH (user:User&!LeftOut {author: true})
WITH user, COLLECT {
  MATCH (user)-[:POSTED]->(tweet) WHERE tweet[$properties[0]] IS NOT NULL RETURN tweet
} AS tweets
WHERE tweets <> []
RETURN user.key AS author, [tweet IN tweets | tweet.key] AS key,
       [tweet IN tweets | [name IN $properties | tweet[name]]] AS values
