// How large the collection is.
MATCH (user:User {author: true})
WITH count(user) AS authors, sum(user.posts) AS posts
RETURN posts, authors,
       COUNT { (:Hashtag) } AS hashtags,
       COUNT { ()-[:FOLLOWS]->() } AS follows
