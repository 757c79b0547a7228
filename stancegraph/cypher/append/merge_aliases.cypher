// Write aliases.
UNWIND $rows AS row
MERGE (alias:Alias {account: row.account, handle: row.handle})
SET alias += row
