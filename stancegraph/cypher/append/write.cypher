// Write nodes, and relationships between them. A relationship names its ends by their places in
// the lists of nodes, so each node is looked up once.
CALL () {
  UNWIND $users AS row
  MERGE (user:User {key: row[1]})
  ON CREATE SET user.id = row[2], user.username = row[3], user.posts = 0, user.author = false
  WITH row, user, user.posts + row[4] AS posts
  FOREACH (_ IN CASE WHEN row[4] <> 0 THEN [1] END | SET user.posts = posts, user.author = posts > 0)
  WITH user ORDER BY row[0]
  RETURN collect(user) AS users
}
CALL () {
  UNWIND $hashtags AS row
  MERGE (tag:Hashtag {name: row[1]})
  SET tag.spellings = row[2], tag.spelling_counts = row[3], tag.display = row[4]
  WITH tag ORDER BY row[0]
  RETURN collect(tag) AS hashtags
}
CALL () {
  UNWIND $stored_tweets AS row
  MATCH (tweet:Tweet {key: row[1]})
  WITH tweet ORDER BY row[0]
  RETURN collect(tweet) AS stored
}
CALL () {
  UNWIND $new_tweets AS row
  CREATE (tweet:Tweet {
    key: row[1], id: row[2], collected: row[3], kind: row[4], text: row[5],
    created_at: CASE WHEN row[6] IS NOT NULL THEN datetime({epochMillis: row[6]}) END,
    lang: row[7], domains: row[8], given: row[9]
  })
  WITH tweet ORDER BY row[0]
  RETURN collect(tweet) AS created
}
WITH {User: users, Hashtag: hashtags, Tweet: stored + created} AS nodes
CALL (nodes) {
  UNWIND $relationships AS group
  WITH nodes[group.start] AS starts, nodes[group.end] AS ends, group.type AS type, group.rows AS rows
  UNWIND rows AS row
  WITH starts[row[0]] AS start, ends[row[1]] AS end, type, row[2] AS given
  CREATE (start)-[:$(type) {given: given}]->(end)
}
CALL (nodes) {
  WITH nodes.User AS users, nodes.Hashtag AS hashtags
  UNWIND $uses AS row
  WITH users[row[0]] AS user, hashtags[row[1]] AS tag, row[2] AS change
  OPTIONAL MATCH (user)-[used:USED]->(tag)
  FOREACH (_ IN CASE WHEN used IS NULL THEN [1] END | CREATE (user)-[:USED {count: change}]->(tag))
  WITH used, used.count + change AS count WHERE used IS NOT NULL
  SET used.count = count
  WITH used WHERE count <= 0
  DELETE used
}
