// Which study owns this database, and whether it holds anything else.
OPTIONAL MATCH (study:Study)
RETURN properties(study) AS mark,
       EXISTS { MATCH (node) WHERE NOT node:Study AND NOT node:Run } AS has_data,
       EXISTS { MATCH (:Run) } AS has_runs
