// For each of these users her bio, whom she follows, and up to `$most` posts, in an order that has
// nothing to do with time. A post is one string, which is far quicker to fetch than nested lists:
// its kind, what it links to (each after `$item` and a letter for its kind), `$field` and its text.
UNWIND $keys AS key
MATCH (user:User {key: key})
RETURN key, user.bio AS bio,
  COLLECT { MATCH (user)-[:FOLLOWS]->(other) WHERE other <> user RETURN other.key } AS follows,
  COLLECT {
    MATCH (user)-[:POSTED]->(tweet:!LeftOut)
    WHERE $hidden IS NULL OR $hidden[elementId(tweet)] IS NULL
    WITH tweet ORDER BY reverse(tweet.key), tweet.key LIMIT $most
    WITH tweet, [
      (tweet)-[link:TAGS|MENTIONS|TARGETS]->(other) WHERE other <> user |
      CASE type(link) WHEN 'TAGS' THEN '#' + other.name WHEN 'MENTIONS' THEN '@' + other.key
        ELSE '>' + other.key END
    ] + [domain IN coalesce(tweet.domains, []) | '/' + domain] AS items
    RETURN reduce(post = coalesce(tweet.kind, 'post'), item IN items | post + $item + item)
      + $field + coalesce(tweet.text, '')
  } AS posts
