// Whom each user mentions, and who follows her back.
MATCH (user:User&!LeftOut)
WITH user,
  COLLECT {
    MATCH (user)-[:POSTED]->(tweet:!LeftOut)-[:MENTIONS]->(other)
    WHERE other <> user AND ($hidden IS NULL OR $hidden[elementId(tweet)] IS NULL)
    RETURN other.key AS key
    UNION
    MATCH (user)-[:FOLLOWS]->(other)-[:FOLLOWS]->(user) WHERE other <> user
    RETURN other.key AS key
  } AS others
WHERE others <> []
RETURN user.key AS key, others
