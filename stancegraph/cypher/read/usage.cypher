// Each user's hashtags, once per post. A row per user is far quicker to fetch than one per pair.
// `$hidden` has the element ids of held-out posts as its keys, here and in the other reads.
MATCH (user:User&!LeftOut)
WITH user, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut)
  WHERE $hidden IS NULL OR $hidden[elementId(tweet)] IS NULL
  MATCH (tweet)-[:TAGS]->(tag)
  RETURN tag.name
} AS hashtags
WHERE user.author OR size(hashtags) > 0
RETURN user.key AS key, user.author AS author, hashtags
