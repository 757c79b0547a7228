// Leave these users out of the population.
UNWIND $keys AS key
MATCH (user:User {key: key})
CALL (user) { SET user:LeftOut } IN TRANSACTIONS OF 50000 ROWS
