"""The commands, their shared options, and how their results are printed."""
