// The months, in UTC, in which each author in the population posted.
MATCH (user:User&!LeftOut {author: true})
RETURN COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true})
  WITH tweet.created_at AS time WHERE time IS NOT NULL
  RETURN DISTINCT 100 * time.year + time.month
} AS months
ORDER BY user.key
