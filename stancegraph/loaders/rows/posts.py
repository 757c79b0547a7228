"""Posts: a row each, with an author and text or hashtags."""

from collections.abc import Callable

import polars as pl

from stancegraph.core.posts import KEPT, LIST, PARENTS
from stancegraph.loaders import cells, entities
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.rows import profiles
from stancegraph.loaders.rows.batch import with_fields
from stancegraph.loaders.tables.header import Layout

LONGEST_POST = 500_000
"""In bytes. The bulk importer needs a whole record in its buffer."""
LAYOUT = Layout(
    "posts",
    {
        **profiles.AUTHOR,
        "text": ["full_text"],
        "hashtags": [],
        "id": ["tweet_id", "post_id", "status_id"],
        "created_at": ["timestamp", "datetime", "date"],
        "lang": ["language"],
        "is_retweet": [],
        **{f"{parent}_{name}": [] for parent in PARENTS for name in ("id", "user_id", "username")},
        "mentioned_user_ids": [],
        "mentioned_usernames": [],
        "urls": [],
        "post_url": ["tweet_url", "status_url", "permalink", "link", "url"],
        **profiles.BESIDE_POSTS,
    },
    required=[("user_id", "username"), ("text", "hashtags")],
    needs="A table of posts needs user_id or username, and text or hashtags (name other headers "
    "with --column FIELD=NAME, such as --column text=body).",
    may_repeat=["post_url", *profiles.BESIDE_POSTS],
)
ONLY_IN_EXPORTS = [
    "is_reply",
    "is_quote",
    "is_context",  # The file has the post only because another refers to it.
    "tags",  # Joined by LIST. Where this isn't null, the text is not searched.
    "received_at",  # By the platform, where `created_at` is only the author's word.
    "local_id",  # On one server of a federation,
    "local_parent",  # where replies name their parents by that id alone.
]
ID_FIELDS = [name for name in LAYOUT.fields if name == "id" or name.endswith("_id")]
IS_RETWEET = pl.col("kind") == "retweet"
USERS_OWN = f"^{KEPT}.*$"


def read(batch: pl.DataFrame, platform: str, problems: Problems) -> pl.DataFrame:
    """The post table's columns, but for the key and the time, which depend on the whole file."""
    batch = _with_mended_ids(batch)
    given = batch.columns
    _note_doubts(batch, problems)
    too_long = pl.sum_horizontal(pl.col(given).exclude("line").str.len_bytes()) > LONGEST_POST
    profile = profiles.standard_fields(batch)
    batch = profiles.with_author(with_fields(batch, [*LAYOUT.fields, *ONLY_IN_EXPORTS]), platform)
    batch = batch.with_columns(collected=~cells.flag(pl.col("is_context")).fill_null(False))
    for reason, broken in {
        "no usable user_id or username": pl.col("author").is_null(),
        "a row of totals": pl.col("author").str.contains("(?i)[:@](grand )?(totals?|sum)$")
        & pl.coalesce("text", "hashtags", "created_at").is_null(),
        f"over {LONGEST_POST:,} bytes long": too_long,
    }.items():
        # Context that is of no use is no loss.
        problems.reject_rows(batch.filter(broken, "collected").select(given), reason)
        batch = batch.filter(~broken)
    batch = _with_references(batch, platform).with_columns(id=cells.identifier(pl.col("id")))
    batch = batch.filter(pl.col("collected") | pl.col("id").is_not_null())
    return batch.select(
        *("line", "id", "collected", "author", "spelling", "kind", "text", USERS_OWN),
        *PARENTS,
        *(f"{parent}_user" for parent in PARENTS),
        *(name for name in given if name.endswith(("_username", "_usernames"))),
        *(name for name in given if name in ("received_at", "local_id", "local_parent")),
        *profile,
        created_at=cells.present(pl.col("created_at")),
        lang=cells.present(pl.col("lang")).str.to_lowercase(),
        **_lists(batch, platform),
    )


def _with_mended_ids(batch: pl.DataFrame) -> pl.DataFrame:
    batch = batch.with_columns(
        cells.marked_as_rounded(batch[name]) for name in ID_FIELDS if name in batch
    )
    if "id" not in batch or "post_url" not in batch:
        return batch
    rounded = pl.when(cells.is_rounded(pl.col("id"))).then("id")
    in_url = pl.when(rounded.is_not_null()).then("post_url").str.extract(entities.TWEET_URL, 2)
    ratio = rounded.str.replace(",", ".").cast(pl.Float64, strict=False) / in_url.cast(pl.Float64)
    return batch.with_columns(id=pl.when((ratio - 1).abs() < 1e-5).then(in_url).otherwise("id"))


def _with_references(batch: pl.DataFrame, platform: str) -> pl.DataFrame:
    credited, flag = pl.col("credited"), cells.flag(pl.col("is_retweet"))

    def names(parent: str) -> pl.Expr:
        # Even an id that was rounded beyond use tells what kind of post this is.
        cells_of_parent = pl.col(f"{parent}_{name}" for name in ("id", "user_id", "username"))
        return pl.coalesce(cells.present(cells_of_parent)).is_not_null()

    def user(parent: str) -> pl.Expr:
        spelling = cells.handle(cells.present(pl.col(f"{parent}_username")))
        by_id = cells.account_key(platform, pl.col(f"{parent}_user_id"))
        return by_id.fill_null(cells.handle_key(platform, spelling))

    kind = (
        pl.when(names("retweeted") | flag.fill_null(credited.is_not_null()))
        .then(pl.lit("retweet"))
        .when(names("replied_to") | cells.flag(pl.col("is_reply")))
        .then(pl.lit("reply"))
        .when(names("quoted") | cells.flag(pl.col("is_quote")))
        .then(pl.lit("quote"))
        .otherwise(pl.lit("post"))
    )
    return (
        batch.with_columns(
            cells.filled(pl.col("text", USERS_OWN).str.replace_all("\x00", "", literal=True)),
            credited=cells.handle_key(platform, entities.retweeted_handle(pl.col("text"))),
            **{name: f"{platform}:" + cells.identifier(pl.col(f"{name}_id")) for name in PARENTS},
            **{f"{name}_user": user(name) for name in PARENTS},
        )
        .with_columns(kind=kind)
        .with_columns(pl.col("retweeted_user").fill_null(pl.when(IS_RETWEET).then(credited)))
    )


def _lists(batch: pl.DataFrame, platform: str) -> dict[str, pl.Series]:
    """Each list from its own cell, or from the text where that is empty."""
    text, item = pl.col("text"), pl.element()
    shown = pl.coalesce(entities.without_cut_end(pl.when(IS_RETWEET).then(text)), text)
    unlisted = pl.when(pl.col("tags").is_null()).then(text)
    batch = batch.with_columns(text=shown).with_columns(prose=entities.prose(unlisted))

    def first_of(*ways: tuple[str, str, Callable[[pl.Expr], pl.Expr]]) -> pl.Series:
        """Each way is a column, a sign that a cell has items, and how to get them."""
        found = batch["text"].clear(batch.height)
        for column, sign, items in ways:
            # List operations cost as much on an empty row as on a full one, and most are empty.
            rows = (found.is_null() & batch[column].str.contains(sign)).arg_true()
            if len(rows):
                lists = batch.select(column)[rows].select(cells.joined(items(pl.col(column))))
                found.scatter(rows, lists.to_series())
        return found

    def listed_tags(cell: pl.Expr) -> pl.Expr:
        items = cells.items(cell.str.replace_all("[#\uff03]", " #"))
        return items.list.eval(cells.name(item.str.strip_prefix("#")))

    def exact_tags(cell: pl.Expr) -> pl.Expr:
        items = cell.str.replace_all(r"[\x00-\x1e]", " ").str.split(LIST)
        return items.list.eval(cells.name(item.str.strip_chars().str.strip_prefix("#")))

    def listed_handles(cell: pl.Expr) -> pl.Expr:
        return cells.items(cell).list.eval(cells.handle_key(platform, cells.handle(item)))

    def listed_mentions(cell: pl.Expr) -> pl.Expr:
        return cells.items(cell).list.eval(cells.account_key(platform, item))

    def mentions(prose: pl.Expr) -> pl.Expr:
        return entities.mentions(prose, platform).list.eval(cells.handle_key(platform, item))

    return {
        "tags": first_of(
            ("tags", f"[^{LIST}]", exact_tags),
            ("hashtags", "", listed_tags),
            ("prose", "#", entities.hashtags),
        ),
        "mentions": first_of(
            ("mentioned_user_ids", "", listed_mentions),
            ("mentioned_usernames", "", listed_handles),
            ("prose", "@", mentions),
        ),
        "domains": first_of(
            ("urls", "", lambda cell: entities.domains(cells.items(cell))),
            ("text", entities.SITE_SIGN, lambda shown: entities.domains(entities.urls(shown))),
        ),
    }


def _note_doubts(batch: pl.DataFrame, problems: Problems) -> None:
    for name in (name for name in ID_FIELDS if name in batch):
        problems.doubt(
            batch.filter(cells.is_rounded(pl.col(name))),
            name,
            f"ids in {problems.headers.get(name, name)} were rounded by a spreadsheet or pandas, "
            "and are not used",
        )
    if "is_retweet" in batch:
        flag = pl.col("is_retweet")
        unclear = batch.filter(cells.present(flag).is_not_null() & cells.flag(flag).is_null())
        problems.doubt(unclear, "is_retweet", "values of is_retweet are neither true nor false")
