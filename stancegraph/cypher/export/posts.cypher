// These authors' posts, with what they refer to by id or `$by_key`, and the properties named.
UNWIND $keys AS key
MATCH (user:User {key: key})-[:POSTED]->(tweet:!LeftOut {collected: true})
WITH key, user.id AS user_id, user.username AS username, tweet,
     CASE WHEN $by_key THEN 'key' ELSE 'id' END AS name,
     [(tweet)-[link]->(other) | [type(link), other]] AS links
RETURN collect(
  [
    key, user_id, username, tweet.key, tweet.id, tweet.created_at.epochMillis, tweet.kind, tweet.lang,
    tweet.text,
    nullIf(trim(reduce(tags = '', link IN [link IN links WHERE link[0] = 'TAGS'] | tags + ' ' + toString(link[1].display))), ''),
    trim(reduce(sites = '', domain IN tweet.domains | sites + ' ' + toString(domain)))
  ]
  + [type IN ['RETWEETS', 'QUOTES', 'REPLIES_TO'] | [link IN links WHERE link[0] = type | link[1][name]][0]]
  + [[link IN links WHERE link[0] = 'TARGETS' AND tweet.kind = 'retweet' | link[1][name]][0]]
  + [property IN $properties | tweet[property]]
) AS rows
