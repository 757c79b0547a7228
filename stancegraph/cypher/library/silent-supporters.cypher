// The authors on a side who used none of the topic's hashtags, the surest first.
MATCH (user:User) WHERE user[$stance] = $side AND user[$silent]
RETURN user.id AS user_id, user.username AS username, round(user[$probability], 3) AS probability,
       user.posts AS posts
ORDER BY user[$probability] DESC, user.key LIMIT $limit
