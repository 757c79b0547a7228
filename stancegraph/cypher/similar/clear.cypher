// Remove every SIMILAR_TO.
MATCH ()-[similar:SIMILAR_TO]->()
CALL (similar) { DELETE similar } IN TRANSACTIONS OF 50000 ROWS
