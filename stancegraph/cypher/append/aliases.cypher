// Every alias of the accounts that these keys could mean.
CALL () {
  UNWIND $keys AS account RETURN account
  UNION
  UNWIND $keys AS key MATCH (alias:Alias {handle: key}) RETURN alias.account AS account
}
MATCH (alias:Alias {account: account})
RETURN collect([account, alias.handle, alias.spelling, alias.seen]) AS rows
