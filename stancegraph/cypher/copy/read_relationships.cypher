// The relationships that start at the nodes with ids from `$first` to `$last`, by type.
UNWIND range($first, $last) AS number
MATCH (start)-[link]->(end) WHERE id(start) = number
RETURN type(link) AS type, collect(number) AS starts, collect(id(end)) AS ends,
       collect(properties(link)) AS values
