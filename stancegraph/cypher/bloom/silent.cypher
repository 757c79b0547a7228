// Silent supporters of $side
MATCH (user:User) WHERE user[$stance] = $side AND user[$silent]
WITH user ORDER BY user.posts DESC, user.key LIMIT 100
CALL (user) {
  OPTIONAL MATCH path = (user)-[used:USED]->() RETURN path ORDER BY used.count DESC LIMIT 3
}
RETURN user, path
