// What to call these accounts.
UNWIND $keys AS key
MATCH (user:User {key: key})
RETURN key, coalesce('@' + user.username, user.id) AS name
