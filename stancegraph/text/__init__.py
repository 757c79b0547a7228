"""The words of posts: cleaning, and vectors for hashtags."""
