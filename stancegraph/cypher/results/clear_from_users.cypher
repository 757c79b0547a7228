// Remove results from every user, or from all but the authors in the population:
// `$nulls` maps their names to null.
MATCH (user:User)
WHERE NOT ($spare_authors AND coalesce(user.author, false) AND NOT user:LeftOut)
  AND any(name IN keys($nulls) WHERE user[name] IS NOT NULL)
CALL (user) { SET user += $nulls } IN TRANSACTIONS OF 20000 ROWS
