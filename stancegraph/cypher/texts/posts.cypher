// These authors' posts that have text, each as one string as in read/traces: whether it is a
// retweet, its hashtags, its key and its text.
UNWIND $keys AS key
MATCH (user:User {key: key})
RETURN key, COLLECT {
  MATCH (user)-[:POSTED]->(tweet:!LeftOut {collected: true})
  WHERE tweet.text IS NOT NULL AND ($retweets OR tweet.kind <> 'retweet')
  RETURN reduce(tags = toString(tweet.kind = 'retweet'), name IN [(tweet)-[:TAGS]->(tag) | tag.name] | tags + $item + name)
    + $field + tweet.key + $field + tweet.text
} AS posts
