// The users that these ids or handles mean.
UNWIND $keys AS key
CALL (key) {
  MATCH (user:User {key: key}) RETURN user
  UNION
  MATCH (alias:Alias {handle: key}) MATCH (user:User {key: alias.account}) RETURN user
}
RETURN key AS listed, user.key AS key
