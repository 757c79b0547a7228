// The authors in the population, or `$everyone`, and how many posts each has.
MATCH (user:User {author: true}) WHERE $everyone OR NOT user:LeftOut
WITH user ORDER BY user.key
RETURN collect([user.key, user.posts]) AS rows
