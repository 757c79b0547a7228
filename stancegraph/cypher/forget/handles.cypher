// The handles that these users have been seen with.
UNWIND $users AS key
MATCH (alias:Alias {account: key})
RETURN DISTINCT alias.handle AS handle
