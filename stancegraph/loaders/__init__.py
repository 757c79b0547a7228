"""From the user's files to the tables in `stancegraph.core.posts`, and to seeds."""
