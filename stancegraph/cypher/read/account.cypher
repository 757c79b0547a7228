// One account, the properties that are named, and which of these hashtags it used.
MATCH (user:User {key: $key})
RETURN user.key AS key, user.id AS user_id, user.username AS username,
       [name IN $properties | user[name]] AS values,
       COLLECT {
         MATCH (user)-[:POSTED]->(:!LeftOut)-[:TAGS]->(tag) WHERE tag.name IN $hashtags
         RETURN DISTINCT tag.name
       } AS hashtags
