// Set results on posts. Those with the same text share one row.
UNWIND $rows AS row
UNWIND row.keys AS key
MATCH (tweet:Tweet {key: key})
SET tweet += row.values
