// The stored records of these posts. A stub has none.
UNWIND $keys AS key
MATCH (tweet:Tweet {key: key})
WHERE tweet.given IS NOT NULL
RETURN key, tweet.id AS id, tweet.collected AS collected, tweet.kind AS kind,
       tweet.text AS text, tweet.created_at.epochMillis AS created_at, tweet.lang AS lang,
       tweet.domains AS domains, tweet.given AS given, [name IN $kept | tweet[name]] AS kept
