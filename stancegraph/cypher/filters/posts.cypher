// How far each author's posts get through the filters on dates, language and retweets, in that
// order. With `$mark`, those that don't get through are labelled LeftOut, and the others are not.
MATCH (user:User)
CALL (user) {
  MATCH (user)-[:POSTED]->(tweet)
  WITH tweet, tweet.created_at.epochMillis AS time
  WITH tweet, time, CASE
    WHEN $since IS NOT NULL AND (time IS NULL OR time < $since) THEN 0
    WHEN $until IS NOT NULL AND (time IS NULL OR time >= $until) THEN 0
    WHEN $languages <> [] AND none(code IN $languages WHERE
      coalesce(tweet.lang, [(tweet)-[:RETWEETS]->(original) | original.lang][0], '') + '-'
      STARTS WITH code + '-') THEN 1
    WHEN NOT $retweets AND tweet.kind = 'retweet' THEN 2
    ELSE 3
  END AS passed
  FOREACH (_ IN CASE WHEN $mark AND passed < 3 AND NOT tweet:LeftOut THEN [1] END | SET tweet:LeftOut)
  FOREACH (_ IN CASE WHEN $mark AND passed = 3 AND tweet:LeftOut THEN [1] END | REMOVE tweet:LeftOut)
  WITH passed, CASE WHEN passed > 0 THEN time END AS time WHERE tweet.collected
  RETURN collect(passed) AS passed, min(time) AS first, max(time) AS last
} IN TRANSACTIONS OF 1000 ROWS
WITH user, passed, first, last WHERE user.author
RETURN user.key AS key, passed, first, last, user.location AS location
