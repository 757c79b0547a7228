// The nodes with ids from `$first` to `$last`.
UNWIND range($first, $last) AS number
MATCH (node) WHERE id(node) = number
RETURN collect(number) AS ids, collect([labels(node), properties(node)]) AS rows
