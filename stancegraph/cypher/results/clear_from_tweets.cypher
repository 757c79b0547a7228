// Remove results from every post: `$nulls` maps their names to null.
MATCH (tweet:Tweet)
WHERE any(name IN keys($nulls) WHERE tweet[name] IS NOT NULL)
CALL (tweet) { SET tweet += $nulls } IN TRANSACTIONS OF 20000 ROWS
