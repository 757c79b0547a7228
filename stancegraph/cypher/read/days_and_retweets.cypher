// For each of these authors, how many posts she has, their days since 1970, and whom she retweeted.
UNWIND $keys AS key
MATCH (user:User {key: key})
WITH key, user, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true}) RETURN tweet
} AS tweets
RETURN key, size(tweets) AS posts,
  COLLECT { UNWIND tweets AS tweet RETURN DISTINCT tweet.created_at.epochSeconds / 86400 } AS days,
  COLLECT {
    UNWIND [tweet IN tweets WHERE tweet.kind = 'retweet'] AS retweet
    MATCH (retweet)-[:TARGETS]->(other:!LeftOut) WHERE other <> user
    RETURN DISTINCT other.key
  } AS retweeted
