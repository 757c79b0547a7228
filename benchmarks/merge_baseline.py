"""The peer for loading: pandas, then batched UNWIND and MERGE, as Neo4j's manual teaches."""

import time

import neo4j
import pandas as pd

from stancegraph.server.private import PrivateServer

BATCH_POSTS = 10_000
CONSTRAINTS = {"User": "id", "Tweet": "id", "Hashtag": "name"}
MERGE = """
UNWIND $rows AS row
MERGE (user:User {id: row.user_id}) SET user.username = row.username
MERGE (tweet:Tweet {id: row.id})
SET tweet.text = row.text, tweet.kind = row.kind, tweet.created_at = datetime(row.created_at)
MERGE (user)-[:POSTED]->(tweet)
FOREACH (name IN row.tags | MERGE (tag:Hashtag {name: name}) MERGE (tweet)-[:TAGS]->(tag))
FOREACH (id IN row.mentions | MERGE (to:User {id: id}) MERGE (tweet)-[:MENTIONS]->(to))
FOREACH (id IN row.retweeted_user_id | MERGE (to:User {id: id}) MERGE (tweet)-[:TARGETS]->(to))
FOREACH (id IN row.retweeted_id | MERGE (to:Tweet {id: id}) MERGE (tweet)-[:RETWEETS]->(to))
FOREACH (id IN row.quoted_id | MERGE (to:Tweet {id: id}) MERGE (tweet)-[:QUOTES]->(to))
FOREACH (id IN row.replied_to_id | MERGE (to:Tweet {id: id}) MERGE (tweet)-[:REPLIES_TO]->(to))
"""


def read_rows(path):
    posts = pd.read_csv(path, dtype=str, keep_default_na=False)
    ids = dict(zip(posts.username, posts.user_id, strict=True))
    posts["kind"] = "post"
    for column, kind in (("replied_to", "reply"), ("quoted", "quote"), ("retweeted", "retweet")):
        posts.loc[posts[f"{column}_id"] != "", "kind"] = kind
    posts["tags"] = posts.text.str.lower().str.findall(r"#(\w+)")
    handles = posts.text.str.findall(r"(?<!^RT )@(\w+)")
    posts["mentions"] = handles.map(lambda names: [ids.get(name, name) for name in names])
    for column in ("retweeted_id", "retweeted_user_id", "quoted_id", "replied_to_id"):
        posts[column] = posts[column].str.split()
    return posts


def load(path, home):
    """Seconds from the file to a queryable graph. The server is the product's, already running."""
    server = PrivateServer(home)
    address = server.acquire()
    try:
        with neo4j.GraphDatabase.driver(
            address.uri, auth=(address.user, address.password)
        ) as driver:
            started = time.perf_counter()
            for label, key in CONSTRAINTS.items():
                driver.execute_query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
            posts = read_rows(path)
            for start in range(0, len(posts), BATCH_POSTS):
                driver.execute_query(
                    MERGE, rows=posts[start : start + BATCH_POSTS].to_dict("records")
                )
            return time.perf_counter() - started
    finally:
        server.release()
