"""From the user's files to the tables in `stancegraph.posts`, and to seeds."""
