// Create relationships of one type between nodes with these ids.
UNWIND range(0, size($starts) - 1) AS place
WITH $starts[place] AS first, $ends[place] AS second, $values[place] AS values
CALL (first, second, values) {
  MATCH (start) WHERE id(start) = first
  MATCH (end) WHERE id(end) = second
  CREATE (start)-[link:$($type)]->(end) SET link = values
} IN TRANSACTIONS OF 20000 ROWS
