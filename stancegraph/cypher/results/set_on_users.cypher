// Set results on users.
UNWIND $rows AS row
MATCH (user:User {key: row.key})
SET user += row
