// The maximum spanning tree from a node.
CALL gds.spanningTree.stream($graph, {sourceNode: $root, objective: 'maximum', relationshipWeightProperty: 'weight'})
YIELD nodeId, parentId
RETURN nodeId AS node, parentId AS parent
