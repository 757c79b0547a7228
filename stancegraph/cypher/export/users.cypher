// What to call these accounts.
UNWIND $keys AS key
MATCH (user:User {key: key})
RETURN collect([key, user.id, user.username]) AS rows
