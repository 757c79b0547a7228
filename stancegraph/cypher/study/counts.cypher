// How large the collection is.
MATCH (user:User {author: true})
WITH count(user) AS authors, sum(user.posts) AS posts
RETURN posts, authors,
       COUNT { (:Hashtag) } AS hashtags,
       COUNT { (user:User) WHERE user.given IS NOT NULL } AS profiles,
       COUNT { ()-[:FOLLOWS]->() } AS follows
