// How many users each two hashtags share. GDS gives that as a part of the smaller audience, and
// the hashtags are numbered from the largest. A row per hashtag is quicker to fetch than one per pair.
// `sudo` skips GDS's estimate of memory, which reckons with a list of matches for every user too.
CALL gds.nodeSimilarity.stream($graph, {
  similarityMetric: 'OVERLAP', topK: size($sizes), concurrency: $threads, sudo: true
})
YIELD node1, node2, similarity
WHERE node1 < node2
RETURN node1 AS first, collect(node2) AS seconds, collect(toInteger(round(similarity * $sizes[node2]))) AS users
