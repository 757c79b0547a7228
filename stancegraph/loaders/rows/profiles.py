"""Accounts with their handles and profiles: in tables of their own, or beside their posts."""

import re

import polars as pl

from stancegraph.core.posts import KEPT, LIST, Records
from stancegraph.core.profiles import FIELDS, PROFILES, latest_fields
from stancegraph.loaders import cells, dates
from stancegraph.loaders.problems import Problems, UnrecognisedError
from stancegraph.loaders.rows.batch import with_fields
from stancegraph.loaders.tables.header import Layout, Rows

AUTHOR = {
    "user_id": ["author_id"],
    "username": ["screen_name", "handle", "user_screen_name", "author_username"],
}
_OWNERS = ("", "user_", "author_")
BESIDE_POSTS = {
    name: [owner + header for owner in _OWNERS for header in (name, *others)]
    for name, others in {
        "location": [],
        "followers_count": ["followers"],
        "following_count": ["friends_count", "following", "friends"],
        "posts_count": ["statuses_count", "tweet_count"],
        "listed_count": [],
        "verified": [],
        "protected": [],
        "bot": [],
    }.items()
} | {
    "name": ["display_name", "user_display_name", "author_name", "author_fullname"],
    "bio": ["user_bio", "user_description", "author_bio", "author_description"],
    "joined_at": ["user_created_at", "user_created", "account_created_at", "author_created_at"],
}
"""The headers of profile fields in a table of posts."""
ALONE = {
    "user_id": ["id", "id_str", "account_id", "did"],
    "username": ["account", "account_address", "user"],
    "bio": ["description"],
    "joined_at": ["created_at", "created"],
    "posts_count": ["public_metrics.tweet_count", "tweets"],
    **{
        name: [f"public_metrics.{name}"]
        for name in ("followers_count", "following_count", "listed_count")
    },
}
"""Further headers, which in a table of posts would mean something else."""
LAYOUT = Layout(
    "profiles",
    {name: [*others, *ALONE.get(name, ())] for name, others in (AUTHOR | BESIDE_POSTS).items()},
    required=[tuple(AUTHOR), ("bio", "location", "followers_count", "following_count", KEPT)],
    needs="A table of profiles needs an author, and bio, location, a count or a --keep column.",
    unless=["body", "content", "tweet", "tweet_text", "tweet_id", "message", "post", "post_text"],
    others=KEPT,
)
TAKEN = (
    "key|id|username|author|posts|embedding|given|"
    "(stance|p|silent|evidence|affinity|text_stance|text_p)_.*"
)
LONGEST_VALUE = 10_000
MOST_COLUMNS = 1000


def _one_column(rows: Rows) -> dict[str, int] | None:
    filled = [[(n, cell) for n, cell in enumerate(row) if cell.strip()] for row in rows]
    places = {place for row in filled for place, _ in row}
    names = [cell.strip() for row in filled for _, cell in row]
    if len(places) != 1 or not all(re.fullmatch(r"[\w.:@/+-]+", name) for name in names):
        return None
    has_title = len(names) > 1 and not names[0].isdigit() and "".join(names[1:]).isdigit()
    return None if has_title else {"listed": places.pop()}


LIST_LAYOUT = Layout(
    "accounts",
    {name: LAYOUT.fields[name] for name in AUTHOR} | {"listed": []},
    required=[(*AUTHOR, "listed")],
    needs="A list of accounts needs user_id or username, or has just one column.",
    rows_may_stop_anywhere=True,
    unheaded=_one_column,
)
UNOWNED_LIST = Layout("accounts", {}, [["listed"]], unheaded=_one_column)
"""Recognised only so that the user can be told what it lacks."""


def refuse_posts(batch: pl.DataFrame, file: str) -> None:
    """Posts whose text is under an unknown header can look like profiles."""
    accounts = [name for name in AUTHOR if name in batch]
    own = batch.select(*accounts, f"^{KEPT}.*$").filter(pl.coalesce(accounts).is_not_null())
    if own.n_unique() > 1.2 * own.n_unique(accounts):
        raise UnrecognisedError(
            f"{file} has several different rows for one account, so it is no table of profiles. "
            "If the rows are posts, name their text with --column text=NAME."
        )


def with_author(batch: pl.DataFrame, platform: str) -> pl.DataFrame:
    """Add the account's key, as `author`, and the `spelling` of its handle."""
    by_id = pl.col("author")
    without_id = pl.when(by_id.is_null()).then("spelling")
    key = cells.account_key(platform, pl.col("user_id"))
    if "listed" in batch:
        key = key.fill_null(cells.id_or_handle_key(platform, pl.col("listed")))
    return (
        with_fields(batch, list(AUTHOR))
        .with_columns(author=key, spelling=cells.handle(pl.col("username")))
        .with_columns(author=by_id.fill_null(cells.handle_key(platform, without_id)))
    )


def read(batch: pl.DataFrame, platform: str, problems: Problems) -> pl.DataFrame:
    if "user_id" in batch:
        batch = batch.with_columns(cells.marked_as_rounded(batch["user_id"]))
    rows = with_author(batch, platform)
    problems.reject_rows(batch.filter(rows["author"].is_null()), "no usable user_id or username")
    for name in (name for name, kind in FIELDS.items() if kind == pl.Int64 and name in batch):
        unclear = cells.present(pl.col(name)).is_not_null() & cells.count(pl.col(name)).is_null()
        problems.doubt(
            batch.filter(unclear), name, f"values of {name} are no counts, and are left empty"
        )
    own = [name for name in batch.columns if name.startswith(KEPT)][:MOST_COLUMNS]
    return rows.drop_nulls("author").select(
        "line",
        "author",
        "spelling",
        "^(seen|is_listed)$",
        *standard_fields(batch),
        *(cells.present(pl.col(name)).alias(KEPT + _property(name)) for name in _distinct(own)),
    )


def standard_fields(batch: pl.DataFrame) -> list[pl.Expr]:
    """Those that the batch has, as the profile table's text. Times are left for `records`."""

    def value(name: str) -> pl.Expr:
        if FIELDS[name] == pl.Int64:
            return cells.count(pl.col(name)).cast(pl.String)
        if FIELDS[name] == pl.Boolean:
            return cells.flag(pl.col(name)).cast(pl.Int8).cast(pl.String)
        return cells.present(pl.col(name))

    return [value(name).alias(name) for name in FIELDS if name in batch]


def records(rows: pl.DataFrame, platform: str, order: dates.Order) -> Records:
    """From rows of `author`, `spelling`, the time they were `seen`, and any fields."""
    rows = rows.with_columns(pl.col("seen").fill_null(0)).rename({"author": "account"})
    aliases = (
        rows.group_by("spelling", "account")
        .agg(pl.col("seen").max())
        .drop_nulls("spelling")
        .select(
            "account",
            cells.handle_key(platform, pl.col("spelling")).alias("handle"),
            "spelling",
            "seen",
        )
    )
    fields = [name for name in rows.columns if name in FIELDS or name.startswith(KEPT)]
    if not fields:
        return Records(aliases=aliases)
    if "joined_at" in rows:
        rows = rows.with_columns(joined_at=dates.parse(rows["joined_at"], order).cast(pl.String))
    long = rows.unpivot(fields, index=["account", "seen"], variable_name="field").drop_nulls()
    value = pl.col("value").str.replace_all(f"[\x00{LIST}]", "").str.head(LONGEST_VALUE)
    profiles = latest_fields(long).with_columns(
        pl.col("field").str.strip_prefix(KEPT), cells.filled(value).alias("value")
    )
    return Records(aliases=aliases, profiles=profiles.drop_nulls().select(*PROFILES))


def _distinct(columns: list[str]) -> list[str]:
    return list({_property(name): name for name in reversed(columns) if _property(name)}.values())


def _property(column: str) -> str:
    """The header as a name that Cypher takes unquoted, and that no result or field has."""
    name = re.sub(r"\W+", "_", column.removeprefix(KEPT)).strip("_")[:100].lower()
    return f"profile_{name}" if name in FIELDS or re.fullmatch(TAKEN, name) else name
