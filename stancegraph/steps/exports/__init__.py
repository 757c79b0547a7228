"""Getting results out of a study, as files and as objects for other libraries."""
