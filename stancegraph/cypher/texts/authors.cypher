// The authors in the population, and how many posts each has.
MATCH (user:User&!LeftOut {author: true})
RETURN user.key AS key, user.posts AS posts ORDER BY key
