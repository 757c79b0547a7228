// One row if the index of users' embeddings is ready.
SHOW VECTOR INDEXES YIELD name, state WHERE name = 'user_embedding' AND state = 'ONLINE' RETURN name
