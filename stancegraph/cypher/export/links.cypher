// For each of these authors, the other end of each of her links of one `$kind`, once for every post
// that makes it. Only SIMILAR_TO has weights of its own.
UNWIND $keys AS key
MATCH (user:User {key: key})
CALL (user) {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true})-[:TARGETS]->(other)
  WHERE $kind IN ['retweets', 'replies'] AND (tweet.kind = 'retweet') = ($kind = 'retweets')
  RETURN other, 1.0 AS weight
  UNION ALL
  MATCH (user)-[:POSTED]->(:!LeftOut {collected: true})-[:MENTIONS]->(other) WHERE $kind = 'mentions'
  RETURN other, 1.0 AS weight
  UNION ALL
  MATCH (user)-[:FOLLOWS]->(other) WHERE $kind = 'follows' RETURN other, 1.0 AS weight
  UNION ALL
  MATCH (user)-[link:SIMILAR_TO]->(other) WHERE $kind = 'similar' RETURN other, link.pathsim AS weight
}
WITH key, other, weight WHERE other <> user AND NOT other:LeftOut
RETURN key, collect(other.key) AS others, collect(weight) AS weights
