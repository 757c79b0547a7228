// For each side, the accounts that most of its authors retweet.
MATCH (fan:User) WHERE fan[$stance] <> 'undecided'
MATCH (fan)-[:POSTED]->(:!LeftOut {kind: 'retweet'})-[:TARGETS]->(user:!LeftOut) WHERE user <> fan
WITH fan[$stance] AS side, user, count(DISTINCT fan) AS retweeters, count(*) AS retweets
ORDER BY retweeters DESC, retweets DESC, user.key
WITH side, collect({user: user, retweeters: retweeters, retweets: retweets})[..$limit] AS top
ORDER BY side
UNWIND top AS row
RETURN side, row.user.id AS user_id, row.user.username AS username, row.user[$stance] AS stance,
       row.retweeters AS retweeters, row.retweets AS retweets
