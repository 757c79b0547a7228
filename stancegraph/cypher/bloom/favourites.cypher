// Show their top hashtags
MATCH (user:User) WHERE id(user) IN $nodes OR elementId(user) IN $nodes
CALL (user) { MATCH path = (user)-[used:USED]->() RETURN path ORDER BY used.count DESC LIMIT 8 }
RETURN path
