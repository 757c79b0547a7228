// Change what a run recorded.
MATCH (run:Run {number: $number}) SET run += $changes
