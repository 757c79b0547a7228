// Write users. `posts` is the change in their number.
UNWIND $rows AS row
MERGE (user:User {key: row.key})
WITH row, user, coalesce(user.posts, 0) + row.posts AS posts
SET user += row, user.posts = posts, user.author = posts > 0
RETURN collect([row.key, elementId(user)]) AS elements
