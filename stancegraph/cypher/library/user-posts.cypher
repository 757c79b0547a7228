// An account's latest posts.
MATCH (:User {key: $user})-[:POSTED]->(tweet:Tweet)
RETURN tweet.id AS id, tweet.created_at AS created_at, tweet.kind AS kind, tweet.text AS text
ORDER BY created_at IS NULL, created_at DESC, tweet.key LIMIT $limit
