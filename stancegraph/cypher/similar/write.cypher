// Link users to their most similar. A row is two places in `$keys`, and a PathSim.
UNWIND range(0, size($keys) - 1) AS place
MATCH (user:User {key: $keys[place]})
WITH user ORDER BY place
WITH collect(user) AS users
UNWIND $rows AS row
WITH users[row[0]] AS user, users[row[1]] AS other, row[2] AS pathsim
CALL (user, other, pathsim) {
  CREATE (user)-[:SIMILAR_TO {pathsim: pathsim}]->(other)
} IN TRANSACTIONS OF 20000 ROWS
