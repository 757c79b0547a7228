"""One file for each analysis: its aggregates, its figure and its words."""
