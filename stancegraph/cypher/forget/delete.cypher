// Delete these accounts, and the record of their handles.
UNWIND $accounts AS key
CALL (key) {
  MATCH (node:User {key: key}) RETURN node
  UNION
  MATCH (node:Alias {account: key}) RETURN node
}
DETACH DELETE node
