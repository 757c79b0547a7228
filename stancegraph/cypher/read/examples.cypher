// Up to `$most` different texts with each of these hashtags, drawn without regard to time or author.
UNWIND $names AS name
MATCH (tag:Hashtag {name: name})
RETURN name, tag.display AS display, COLLECT {
  MATCH (tag)<-[:TAGS]-(tweet:!LeftOut)<-[:POSTED]-(:!LeftOut)
  WHERE $most > 0 AND tweet.text IS NOT NULL
  WITH tweet.text AS text, min(tweet.kind = 'retweet') AS is_retweet, min(reverse(tweet.key)) AS lot
  ORDER BY is_retweet, lot LIMIT $most
  RETURN text
} AS texts
