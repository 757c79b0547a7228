// Write posts. A stub, which has no `given`, leaves a stored post as it is.
UNWIND $rows AS row
MERGE (tweet:Tweet {key: row.key})
FOREACH (_ IN CASE WHEN row.given IS NOT NULL OR tweet.collected IS NULL THEN [1] END |
  SET tweet += row {
    .*,
    created_at: CASE WHEN row.created_at IS NOT NULL THEN datetime({epochMillis: row.created_at}) END
  }
)
RETURN collect([row.key, elementId(tweet)]) AS elements
