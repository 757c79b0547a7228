// An undirected graph for GDS. `$others` and `$weights` have a list for each node. Every node is
// named first, so that their order in GDS is fixed.
CALL () {
  UNWIND range(0, size($others) - 1) AS node
  RETURN node, null AS other, 0.0 AS weight
  UNION ALL
  UNWIND range(0, size($others) - 1) AS node
  WITH node, $others[node] AS others, $weights[node] AS weights
  UNWIND range(0, size(others) - 1) AS place
  RETURN node, others[place] AS other, weights[place] AS weight
}
WITH gds.graph.project($graph, node, other, {relationshipProperties: {weight: weight}},
                       {undirectedRelationshipTypes: ['*'], readConcurrency: 1}) AS projected
RETURN projected.nodeCount AS nodes
