// Remove the index of users' embeddings.
DROP INDEX user_embedding IF EXISTS
