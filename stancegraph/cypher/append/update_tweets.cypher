// Change posts that are stored, or give new ones the user's own columns.
UNWIND $rows AS row
MATCH (tweet:Tweet {key: row.key})
SET tweet += row
WITH row, tweet WHERE row.created_at IS NOT NULL
SET tweet.created_at = datetime({epochMillis: row.created_at})
