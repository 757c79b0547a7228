"""Every query, as a file that can be pasted into Browser, and the one runner."""
