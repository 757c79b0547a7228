// Most retweeted by $side
MATCH (fan:User)-[:POSTED]->(:!LeftOut {kind: 'retweet'})-[:TARGETS]->(user:!LeftOut)
WHERE fan[$stance] = $side AND fan <> user
WITH user, count(DISTINCT fan) AS fans ORDER BY fans DESC, user.key LIMIT 30
RETURN user
