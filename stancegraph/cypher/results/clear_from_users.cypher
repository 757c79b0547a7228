// Remove results from every user: `$nulls` maps their names to null.
MATCH (user:User)
WHERE any(name IN keys($nulls) WHERE user[name] IS NOT NULL)
CALL (user) { SET user += $nulls } IN TRANSACTIONS OF 20000 ROWS
