// The last step of every write.
MATCH (run:Run {number: $number})
SET run += $run, run.complete = true, run.finished_at = datetime()
