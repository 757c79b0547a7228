// The stored records of these posts. A stub has no `given`.
UNWIND $keys AS key
MATCH (tweet:Tweet {key: key})
RETURN collect([
  key, tweet.id, tweet.collected, tweet.kind, tweet.text, tweet.created_at.epochMillis, tweet.lang,
  tweet.domains, tweet.given, [name IN $kept | tweet[name]]
]) AS rows
