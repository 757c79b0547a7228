// Mark an empty database as a study's own.
CREATE (study:Study) SET study = $mark
