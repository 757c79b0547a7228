// The accounts with this key, id or handle. Each part reads only an index.
CALL () {
  MATCH (user:User {key: $name}) RETURN user
  UNION
  MATCH (user:User {id: $name}) RETURN user
  UNION
  MATCH (user:User) WHERE user.username IS NOT NULL AND toLower(user.username) = $handle RETURN user
}
RETURN user.key AS key, user.author AS is_author, user:LeftOut AS is_left_out ORDER BY key
