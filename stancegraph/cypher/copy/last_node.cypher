// The highest id of a node.
MATCH (node) RETURN max(id(node)) AS last
