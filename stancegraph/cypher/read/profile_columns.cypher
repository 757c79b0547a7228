// The properties that authors in the population have.
MATCH (user:User&!LeftOut {author: true})
UNWIND keys(user) AS name
RETURN DISTINCT name ORDER BY name
