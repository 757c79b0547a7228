// The statements that would make the other indexes again. Every database has the lookup ones.
SHOW INDEXES YIELD createStatement, owningConstraint, type
WHERE owningConstraint IS NULL AND type <> 'LOOKUP'
RETURN createStatement
