// Delete relationships of one type, between nodes named by their keys.
UNWIND $rows AS row
CALL (row) {
  MATCH (start:User {key: row[0]}) WHERE $start = 'User' RETURN start
  UNION
  MATCH (start:Tweet {key: row[0]}) WHERE $start = 'Tweet' RETURN start
}
CALL (row) {
  MATCH (end:User {key: row[1]}) WHERE $end = 'User' RETURN end
  UNION
  MATCH (end:Tweet {key: row[1]}) WHERE $end = 'Tweet' RETURN end
  UNION
  MATCH (end:Hashtag {name: row[1]}) WHERE $end = 'Hashtag' RETURN end
}
MATCH (start)-[relationship]->(end) WHERE type(relationship) = $type
DELETE relationship
