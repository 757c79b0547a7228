"""The files of collection tools: a reader per shape of object, and a map per kind of table."""
