// Take every user back into the population.
MATCH (user:User:LeftOut)
CALL (user) { REMOVE user:LeftOut } IN TRANSACTIONS OF 50000 ROWS
