// How often authors with each stance retweet authors with each stance.
MATCH (fan:User) WHERE fan[$stance] IS NOT NULL
MATCH (fan)-[:POSTED]->(:!LeftOut {kind: 'retweet'})-[:TARGETS]->(user)
WHERE user <> fan AND user[$stance] IS NOT NULL
RETURN fan[$stance] AS retweeter, user[$stance] AS retweeted, count(*) AS retweets
ORDER BY retweeter, retweeted
