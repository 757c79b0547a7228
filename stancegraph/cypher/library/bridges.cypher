// The accounts that more than one side retweets, by their retweeters outside their largest camp.
MATCH (fan:User) WHERE fan[$stance] <> 'undecided'
MATCH (fan)-[:POSTED]->(:!LeftOut {kind: 'retweet'})-[:TARGETS]->(user:!LeftOut) WHERE user <> fan
WITH user, fan[$stance] AS side, count(DISTINCT fan) AS fans
ORDER BY fans DESC, side
WITH user, collect(side) AS sides, collect(fans) AS retweeters, sum(fans) - max(fans) AS across
WHERE across > 0
RETURN user.id AS user_id, user.username AS username, user[$stance] AS stance, sides, retweeters
ORDER BY across DESC, user.key LIMIT $limit
