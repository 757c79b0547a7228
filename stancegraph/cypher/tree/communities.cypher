// Louvain repeats exactly only on one thread.
CALL gds.louvain.stream($graph, {relationshipWeightProperty: 'weight', concurrency: 1})
YIELD nodeId, communityId
RETURN communityId AS community ORDER BY nodeId
