// What was given for the follows from or to these users.
UNWIND $users AS key
MATCH (:User {key: key})-[follows:FOLLOWS]-()
RETURN collect(coalesce(follows.given, startNode(follows).key + '\t' + endNode(follows).key)) AS given
