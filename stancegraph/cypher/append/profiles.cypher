// What was given for the profiles of these users.
UNWIND $users AS key
MATCH (user:User {key: key})
WHERE user.given IS NOT NULL
RETURN collect([key, user.given]) AS rows
