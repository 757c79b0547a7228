// Delete those of these nodes that nothing refers to any more.
CALL () {
  UNWIND $users AS key MATCH (node:User {key: key}) RETURN node
  UNION
  UNWIND $tweets AS key MATCH (node:Tweet {key: key}) RETURN node
  UNION
  UNWIND $hashtags AS name MATCH (node:Hashtag {name: name}) RETURN node
}
WITH node WHERE NOT EXISTS { (node)-[:!(SIMILAR_TO|CO_USED|PARENT_OF)]-() }
DETACH DELETE node
