"""The peer for loading: pandas, then batched UNWIND and MERGE, with constraints in place."""

import time

import neo4j
import pandas as pd

from stancegraph.server.private import PrivateServer

BATCH_POSTS = 10_000
CONSTRAINTS = {"User": "key", "Tweet": "key", "Hashtag": "name"}
MERGE = """
UNWIND $rows AS row
MERGE (user:User {key: row.user_id}) SET user.username = row.username
MERGE (tweet:Tweet {key: row.id})
SET tweet.text = row.text, tweet.kind = row.kind, tweet.created_at = datetime(row.created_at)
MERGE (user)-[:POSTED]->(tweet)
FOREACH (name IN row.tags | MERGE (tag:Hashtag {name: name}) MERGE (tweet)-[:TAGS]->(tag))
FOREACH (id IN row.mentions | MERGE (to:User {key: id}) MERGE (tweet)-[:MENTIONS]->(to))
FOREACH (id IN row.retweeted_user_id | MERGE (to:User {key: id}) MERGE (tweet)-[:TARGETS]->(to))
FOREACH (id IN row.retweeted_id | MERGE (to:Tweet {key: id}) MERGE (tweet)-[:RETWEETS]->(to))
FOREACH (id IN row.quoted_id | MERGE (to:Tweet {key: id}) MERGE (tweet)-[:QUOTES]->(to))
FOREACH (id IN row.replied_to_id | MERGE (to:Tweet {key: id}) MERGE (tweet)-[:REPLIES_TO]->(to))
"""
DERIVED = [
    """
    MATCH (tweet)-[:QUOTES|REPLIES_TO]->()<-[:POSTED]-(user)
    CALL (tweet, user) { MERGE (tweet)-[:TARGETS]->(user) } IN TRANSACTIONS OF 10000 ROWS
    """,
    """
    MATCH (user:User)
    CALL (user) {
      MATCH (user)-[:POSTED]->()-[:TAGS]->(tag)
      WITH user, tag, count(*) AS uses
      MERGE (user)-[used:USED]->(tag) SET used.count = uses
    } IN TRANSACTIONS OF 200 ROWS
    """,
]
DERIVED_FOR_BATCH = """
UNWIND $keys AS key
MATCH (user)-[:POSTED]->(tweet:Tweet {key: key})
CALL (tweet) {
  MATCH (tweet)-[:QUOTES|REPLIES_TO]->()<-[:POSTED]-(other) MERGE (tweet)-[:TARGETS]->(other)
}
MATCH (tweet)-[:TAGS]->(tag)
WITH user, tag, count(*) AS uses
MERGE (user)-[used:USED]->(tag) SET used.count = coalesce(used.count, 0) + uses
"""


def read_rows(path, known_ids=()):
    posts = pd.read_csv(path, dtype=str, keep_default_na=False)
    for column in posts.filter(regex="id$"):
        posts[column] = posts[column].where(posts[column] == "", "twitter:" + posts[column])
    ids = dict(zip(posts.username, posts.user_id, strict=True)) | dict(known_ids)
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
    """Seconds until the file's rows are in, seconds until the graph is whole, and its size.

    The server is configured as the product's is, and is running before the clock starts.
    """
    server = PrivateServer(home)
    address = server.acquire()
    try:
        driver = neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password))
        with driver, driver.session() as session:
            started = time.perf_counter()
            for label, key in CONSTRAINTS.items():
                session.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
            posts = read_rows(path)
            for start in range(0, len(posts), BATCH_POSTS):
                rows = posts[start : start + BATCH_POSTS].to_dict("records")
                session.run(MERGE, rows=rows).consume()
            rows_in = time.perf_counter() - started
            for query in DERIVED:
                session.run(query).consume()
            whole = time.perf_counter() - started
            return rows_in, whole, session.run("RETURN COUNT { ()-->() }").single()[0]
    finally:
        server.release()


def append(path, address):
    """Seconds spent on the file's rows, and in all, adding them to a study's running server."""
    driver = neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password))
    with driver, driver.session() as session:
        started, deriving = time.perf_counter(), 0
        posts = read_rows(path, session.run("MATCH (u:User) RETURN u.username, u.key").values())
        for start in range(0, len(posts), BATCH_POSTS):
            batch = posts[start : start + BATCH_POSTS]
            session.run(MERGE, rows=batch.to_dict("records")).consume()
            deriving -= time.perf_counter()
            session.run(DERIVED_FOR_BATCH, keys=batch.id.tolist()).consume()
            deriving += time.perf_counter()
        whole = time.perf_counter() - started
        return whole - deriving, whole
