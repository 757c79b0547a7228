// What a coder needs of these accounts: the profile and up to `$most` posts, first any with these
// hashtags. A post with no text is shown by its hashtags.
UNWIND $keys AS key
MATCH (user:User {key: key})
RETURN key, user.id AS user_id, user.username AS username, user.bio AS bio, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true})
  WITH tweet, COLLECT { MATCH (tweet)-[:TAGS]->(tag) RETURN tag ORDER BY tag.name } AS tags
  WITH tweet, tags, coalesce(tweet.text, reduce(text = '', tag IN tags | text + ' #' + tag.display)) AS text
  WHERE text <> ''
  ORDER BY none(tag IN tags WHERE tag.name IN $hashtags), reverse(tweet.key), tweet.key LIMIT $most
  RETURN trim(text)
} AS posts
