"""From batches of text, with a column per field, to records. Every format ends up here."""
