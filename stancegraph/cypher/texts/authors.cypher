// The authors in the population, or `$everyone`, and how many posts each has.
MATCH (user:User {author: true}) WHERE $everyone OR NOT user:LeftOut
RETURN user.key AS key, user.posts AS posts ORDER BY key
