"""The report: one offline HTML file that holds aggregates only."""
