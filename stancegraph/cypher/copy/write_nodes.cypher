// Create nodes, and give their ids in the same order.
UNWIND $rows AS row
CREATE (node:$(row[0])) SET node = row[1]
RETURN collect(id(node)) AS ids
