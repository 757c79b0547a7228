// The statements that would make the constraints again.
SHOW CONSTRAINTS YIELD createStatement RETURN createStatement
