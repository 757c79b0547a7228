// Set properties on the nodes with these ids.
UNWIND $rows AS row
MATCH (node) WHERE id(node) = row[0]
SET node += row[1]
