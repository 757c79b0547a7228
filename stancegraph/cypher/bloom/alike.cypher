// Show users like these
MATCH (user:User) WHERE (id(user) IN $nodes OR elementId(user) IN $nodes) AND user.embedding IS NOT NULL
CALL (user) {
  MATCH (other:User) WHERE other <> user AND other.embedding IS NOT NULL
  RETURN other ORDER BY vector.similarity.cosine(user.embedding, other.embedding) DESC LIMIT 10
}
RETURN other
