// Hashtags of $account
MATCH path = (:User {username: $account})-[used:USED]->()
RETURN path ORDER BY used.count DESC LIMIT 50
