// A graph for GDS from each hashtag to its users. `$audiences` has their numbers, by its number.
UNWIND range(0, size($audiences) - 1) AS hashtag
UNWIND $audiences[hashtag] AS user
WITH gds.graph.project($graph, hashtag, size($audiences) + user) AS projected
RETURN projected.nodeCount AS nodes
