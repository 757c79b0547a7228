// Change users' handles and profiles. A field that is null is removed.
UNWIND $rows AS row
MATCH (user:User {key: row.key})
SET user += row
WITH row, user WHERE row.joined_at IS NOT NULL
SET user.joined_at = datetime({epochMillis: row.joined_at})
