// The accounts whose embeddings are nearest to one account's, by the vector index.
MATCH (user:User {key: $user}) WHERE user.embedding IS NOT NULL
// The index is approximate, and misses fewer when it is asked for more.
CALL db.index.vector.queryNodes('user_embedding', $limit + 100, user.embedding) YIELD node, score
WHERE node <> user
RETURN node.id AS user_id, node.username AS username, round(2 * score - 1, 3) AS cosine
ORDER BY score DESC, node.key LIMIT $limit
