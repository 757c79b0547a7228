// Every author in the population, with the properties that are named. One list is far quicker to
// fetch than a row each.
MATCH (user:User&!LeftOut {author: true})
WITH user ORDER BY user.key
RETURN collect([user.key, user.id, user.username] + [name IN $properties | user[name]]) AS rows
