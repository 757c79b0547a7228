// The posts that would not exist if these users had kept silent: their own with the hashtags,
// retweets of such posts that are missing, and all that retweets, quotes or answers those.
UNWIND $users AS key
MATCH (user:User {key: key})-[role:POSTED|TARGETS]-(tweet)
WHERE (type(role) = 'POSTED' OR tweet.kind = 'retweet')
  AND EXISTS { (tweet)-[:TAGS]->(tag) WHERE tag.name IN $hashtags }
MATCH (tweet)<-[:RETWEETS|QUOTES|REPLIES_TO*0..]-(post)
WITH DISTINCT post
RETURN collect(elementId(post)) AS posts
