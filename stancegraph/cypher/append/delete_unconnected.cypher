// Delete those of these nodes that nothing refers to any more.
UNWIND $elements AS element
MATCH (node) WHERE elementId(node) = element AND NOT EXISTS { (node)--() }
DELETE node
