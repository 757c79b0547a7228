// Every author in the population, with the properties that are named.
MATCH (user:User&!LeftOut {author: true})
RETURN user.key AS key, user.id AS user_id, user.username AS username,
       [name IN $properties | user[name]] AS values
ORDER BY user.key
