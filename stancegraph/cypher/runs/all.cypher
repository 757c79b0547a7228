// Every write to the study, oldest first.
MATCH (run:Run) RETURN properties(run) AS run ORDER BY run.number
