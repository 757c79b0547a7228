// Create relationships. A row is a type, two nodes' ids, and the properties.
UNWIND $rows AS row
MATCH (start) WHERE id(start) = row[1]
MATCH (end) WHERE id(end) = row[2]
CREATE (start)-[link:$(row[0])]->(end) SET link = row[3]
