// The nodes with ids from `$first` to `$last`, by their labels. The time of a post comes apart, as
// text, because the driver is slow to read times.
UNWIND range($first, $last) AS number
MATCH (node) WHERE id(node) = number
WITH number, labels(node) AS labels, properties(node) AS values
WITH number, labels, values, values.created_at IS :: ZONED DATETIME NOT NULL AS is_timed
RETURN labels, collect(number) AS ids,
       collect(CASE WHEN is_timed THEN toString(values.created_at) ELSE '' END) AS times,
       collect(CASE WHEN is_timed THEN values {.*, created_at: null} ELSE values END) AS values
