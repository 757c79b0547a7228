// What was given for the follows between these pairs of users.
UNWIND $pairs AS pair
MATCH (follower:User {key: pair[0]}), (followee:User {key: pair[1]})
WITH follower, followee
MATCH (follower)-[follows:FOLLOWS]->(followee)
RETURN collect(coalesce(follows.given, follower.key + '\t' + followee.key)) AS given
