// The accounts with this key, id or handle, the properties that are named, and which of these
// hashtags they used.
MATCH (user:User)
WHERE user.key = $name OR user.id = $name OR toLower(user.username) = $handle
RETURN user.key AS key, user.id AS user_id, user.username AS username,
       user.author AS is_author, user:LeftOut AS is_left_out,
       [name IN $properties | user[name]] AS values,
       COLLECT {
         MATCH (user)-[:POSTED]->(:!LeftOut)-[:TAGS]->(tag) WHERE tag.name IN $hashtags
         RETURN DISTINCT tag.name
       } AS hashtags
ORDER BY key
