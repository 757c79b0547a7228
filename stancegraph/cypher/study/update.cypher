// Change the study's mark.
MATCH (study:Study) SET study += $changes
