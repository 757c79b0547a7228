// How many pairs of accounts there are of which one retweeted the other, by a property of each.
MATCH (user:User&!LeftOut) WHERE user[$property] IS NOT NULL
MATCH (user)-[:POSTED]->(:!LeftOut {kind: 'retweet'})-[:TARGETS]->(other:!LeftOut)
WHERE other <> user AND other[$property] IS NOT NULL
WITH DISTINCT user, other
RETURN user[$property] AS retweeter, other[$property] AS retweeted, count(*) AS pairs
