// Link hashtags. `$others` and `$users` have a list for each of `$names`, the first of places in it.
UNWIND range(0, size($names) - 1) AS place
MATCH (tag:Hashtag {name: $names[place]})
WITH tag ORDER BY place
WITH collect(tag) AS tags
UNWIND range(0, size(tags) - 1) AS place
CALL (tags, place) {
  WITH tags[place] AS tag, $others[place] AS others, $users[place] AS users
  UNWIND range(0, size(others) - 1) AS number
  WITH tag, tags[others[number]] AS other, users[number] AS users
  CREATE (tag)-[:$($type) {users: users}]->(other)
} IN TRANSACTIONS OF 40 ROWS
