// The index that finds users with similar embeddings.
CREATE VECTOR INDEX user_embedding IF NOT EXISTS FOR (user:User) ON user.embedding
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}}
