// The two halves of the meta-path from user to user through a hashtag, once per path: the hashtags
// that a user passed on, by `$via` retweets (with quotes) or replies, and those that she wrote.
MATCH (user:User&!LeftOut)
WITH user, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut)
  WHERE $hidden IS NULL OR $hidden[elementId(tweet)] IS NULL
  RETURN tweet
} AS tweets
WITH user, tweets, [tweet IN tweets WHERE tweet.kind = 'retweet'] AS retweets
RETURN user.key AS key,
  COLLECT {
    UNWIND CASE $via WHEN 'retweets' THEN retweets ELSE [] END AS retweet
    MATCH (retweet)-[:TAGS]->(tag) RETURN tag.name AS name
    UNION ALL
    UNWIND tweets AS tweet
    MATCH (tweet)-[link:QUOTES|REPLIES_TO]->(other)
    WHERE type(link) = CASE $via WHEN 'retweets' THEN 'QUOTES' ELSE 'REPLIES_TO' END
    MATCH (other)-[:TAGS]->(tag) RETURN tag.name AS name
  } AS passed,
  COLLECT {
    UNWIND tweets AS tweet
    WITH tweet WHERE tweet.kind <> 'retweet'
    MATCH (tweet)-[:TAGS]->(tag) RETURN tag.name
  } AS written
