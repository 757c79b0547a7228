// For Browser: the authors who used a hashtag most, with their other favourite hashtags.
MATCH (:Hashtag {name: $hashtag})<-[used:USED]-(user:User&!LeftOut)
WITH user, used ORDER BY used.count DESC, user.key LIMIT $limit
CALL (user) {
  MATCH path = (user)-[other:USED]->(tag)
  RETURN path ORDER BY tag.name <> $hashtag, other.count DESC, tag.name LIMIT 4
}
RETURN path
