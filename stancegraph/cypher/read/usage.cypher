// Each user's hashtags, once per post. A row per user is far quicker to fetch than one per pair.
MATCH (user:User&!LeftOut)
WITH user, COLLECT { MATCH (user)-[:POSTED]->(:!LeftOut)-[:TAGS]->(tag) RETURN tag.name } AS hashtags
WHERE user.author OR size(hashtags) > 0
RETURN user.key AS key, user.author AS author, hashtags
