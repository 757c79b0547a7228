// Every alias of the accounts that these keys could mean.
CALL () {
  UNWIND $keys AS account RETURN account
  UNION
  UNWIND $keys AS key MATCH (alias:Alias {handle: key}) RETURN alias.account AS account
}
MATCH (alias:Alias {account: account})
RETURN account, alias.handle AS handle, alias.spelling AS spelling, alias.seen AS seen
