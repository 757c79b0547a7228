// How many posts each author has, and a sample of texts to tell the language by.
MATCH (user:User&!LeftOut {author: true})
WITH user ORDER BY reverse(user.key), user.key
WITH collect(user) AS users
RETURN [user IN users | user.posts] AS posts, COLLECT {
  UNWIND users[..2000] AS user
  CALL (user) {
    MATCH (user)-[:POSTED]->(tweet:!LeftOut) WHERE tweet.text IS NOT NULL
    RETURN tweet ORDER BY tweet.key LIMIT 3
  }
  RETURN {text: tweet.text, lang: tweet.lang}
} AS sample
