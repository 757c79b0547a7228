// Show their retweets of other sides
MATCH (user:User) WHERE id(user) IN $nodes OR elementId(user) IN $nodes
MATCH path = (user)-[:POSTED]->({kind: 'retweet'})-[:TARGETS]->(other)
WHERE other[$stance] <> user[$stance] AND other[$stance] <> 'undecided'
RETURN path LIMIT 200
