// Record that a write has begun. Readers refuse its results until it is complete.
OPTIONAL MATCH (earlier:Run)
WITH coalesce(max(earlier.number), 0) + 1 AS number
CREATE (run:Run {number: number, complete: $complete, started_at: datetime()})
SET run += $run, run.finished_at = CASE WHEN $complete THEN datetime() END
RETURN number
