// Delete relationships of one type, between nodes named by element id.
UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row[0]
MATCH (end) WHERE elementId(end) = row[1]
MATCH (start)-[relationship]->(end) WHERE type(relationship) = $type
DELETE relationship
