// A graph for GDS with each user twice, as passer and as writer. A row is a user's number, a
// hashtag's, and a count of half-paths. The three kinds of node have numbers of their own.
UNWIND $rows AS row
WITH gds.graph.project($graph, row[0], row[1], {
  sourceNodeLabels: CASE WHEN row[0] < $users THEN 'Passer' ELSE 'Writer' END,
  targetNodeLabels: 'Hashtag',
  relationshipProperties: {paths: row[2]}
}) AS projected
RETURN projected.nodeCount AS nodes
