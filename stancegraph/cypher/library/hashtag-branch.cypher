// A hashtag's ancestors in the tree, at negative depths, and the hashtags below it.
MATCH (start:Hashtag {name: $hashtag}) WHERE start.community IS NOT NULL
CALL (start) {
  MATCH path = (tag)-[:PARENT_OF*]->(start) RETURN tag, -length(path) AS depth
  UNION
  MATCH path = (start)-[:PARENT_OF*0..]->(tag) RETURN tag, length(path) AS depth
}
RETURN tag.display AS hashtag, depth, [(parent)-[:PARENT_OF]->(tag) | parent.display][0] AS parent,
       tag.audience AS users, tag.community AS community
ORDER BY depth, users DESC, tag.name LIMIT $limit
