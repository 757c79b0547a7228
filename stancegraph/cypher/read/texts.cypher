// Up to `$most` texts with hashtags for each user, in an order that has nothing to do with time.
// A retweet counts only where its original is missing.
MATCH (user:User&!LeftOut)
WITH user, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut)
  WHERE ($hidden IS NULL OR $hidden[elementId(tweet)] IS NULL)
    AND EXISTS { (tweet)-[:TAGS]->() } AND tweet.text IS NOT NULL
    AND NOT EXISTS { (tweet)-[:RETWEETS]->(original) WHERE original.text IS NOT NULL }
  WITH tweet ORDER BY reverse(tweet.key) LIMIT $most
  RETURN {text: tweet.text, lang: tweet.lang, hashtags: [(tweet)-[:TAGS]->(tag) | tag.name]}
} AS posts
WHERE posts <> []
RETURN user.key AS key, posts
