// The cosine between each passer and her `$top` likest writers. Times their lengths, it is the
// number of paths between them.
CALL gds.nodeSimilarity.filtered.stream($graph, {
  sourceNodeFilter: 'Passer', targetNodeFilter: 'Writer', topK: $top,
  similarityMetric: 'COSINE', relationshipWeightProperty: 'paths'
})
YIELD node1, node2, similarity
RETURN collect(node1) AS passers, collect(node2) AS writers, collect(similarity) AS cosines
