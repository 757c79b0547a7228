// The hashtag tree
MATCH path = ()-[:PARENT_OF]->(tag) RETURN path ORDER BY tag.audience DESC LIMIT 300
