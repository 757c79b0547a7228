// Change how often users have used hashtags.
UNWIND $rows AS row
MATCH (user) WHERE elementId(user) = row[0]
MATCH (tag) WHERE elementId(tag) = row[1]
MERGE (user)-[used:USED]->(tag)
SET used.count = coalesce(used.count, 0) + row[2]
WITH used WHERE used.count <= 0
DELETE used
