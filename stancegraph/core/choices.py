"""Names that the command line needs too. It imports this for `--help`, so this imports nothing."""

SPREAD, AFFINITY = METHODS = ("spread", "affinity")
GROUPS = ("all", "active", "silent")
EMBEDDED = ("users", "hashtags")
NETWORKS = ("retweets", "replies", "mentions", "follows", "similar", "hashtags")
DATE_ORDERS = ("day-first", "month-first")
OF_ACCOUNTS = ("retweets", "replies", "mentions", "follows")
"""The channels of evidence whose features are the keys of users."""
