// For each of these authors, the hashtags of her posts and of those that she retweeted, quoted or
// answered, and if `$words` is set their texts.
UNWIND $keys AS key
MATCH (user:User {key: key})
WITH key, COLLECT {
  MATCH (user)-[:POSTED]->(:!LeftOut {collected: true})-[:RETWEETS|QUOTES|REPLIES_TO*0..1]->(tweet)
  RETURN DISTINCT tweet
} AS tweets
RETURN key,
  COLLECT { UNWIND tweets AS tweet MATCH (tweet)-[:TAGS]->(tag) RETURN DISTINCT tag.name } AS hashtags,
  [tweet IN tweets WHERE $words AND tweet.text IS NOT NULL | tweet.text] AS texts
