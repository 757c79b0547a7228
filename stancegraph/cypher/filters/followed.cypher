// How many of these users each of their followers follows.
UNWIND $keys AS key
MATCH (:User {key: key})<-[:FOLLOWS]-(follower)
RETURN follower.key AS key, count(*) AS outlets
