"""The plain post table: a row per post, with an author and text or hashtags."""

import polars as pl
import xxhash

from stancegraph.core.posts import KEPT, PARENTS, POSTS, Records
from stancegraph.loaders import cells, dates, entities
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import Layout

LONGEST_TEXT = 1_000_000
LAYOUT = Layout(
    "posts",
    {
        "user_id": ["author_id"],
        "username": ["screen_name", "handle"],
        "text": ["full_text"],
        "hashtags": [],
        "id": ["tweet_id", "post_id", "status_id"],
        "created_at": ["timestamp", "datetime", "date"],
        "lang": ["language"],
        "is_retweet": [],
        **{f"{parent}_{name}": [] for parent in PARENTS for name in ("id", "user_id")},
        "mentioned_user_ids": [],
        "urls": [],
    },
    required=[("user_id", "username"), ("text", "hashtags")],
    advice=" (name other headers with --column FIELD=NAME, such as --column text=body)",
)
ID_FIELDS = [name for name in LAYOUT.fields if name == "id" or name.endswith("_id")]


def read_batch(batch: pl.DataFrame, options: ReadOptions, problems: Problems) -> pl.DataFrame:
    """The post table's columns, but for the key and the time, which depend on the whole file."""
    platform = options.platform_name
    absent = [pl.lit(None, pl.String).alias(name) for name in LAYOUT.fields if name not in batch]
    given = batch.columns
    batch = batch.with_columns(absent)
    _note_doubts(batch, given, problems)

    by_id = cells.account_key(platform, pl.col("user_id"))
    # Beside an id, NA is an empty cell. Alone, it can only be somebody's handle.
    spelling = cells.handle(
        pl.when(by_id.is_null()).then("username").otherwise(cells.present(pl.col("username")))
    )
    batch = batch.with_columns(
        pl.col("text", f"^{KEPT}.*$").str.replace_all("\x00", "", literal=True).replace("", None),
        author=pl.coalesce(by_id, cells.handle_key(platform, spelling)),
        spelling=spelling,
    )
    for reason, broken in {
        "no usable user_id or username": pl.col("author").is_null(),
        f"a cell of over {LONGEST_TEXT:,} characters": pl.any_horizontal(
            pl.col(pl.String).str.len_chars().fill_null(0) > LONGEST_TEXT
        ),
    }.items():
        for row in batch.filter(broken).select(given).iter_rows(named=True):
            problems.reject(row.pop("line"), reason, str(row))
        batch = batch.filter(~broken)
    return _with_references(batch.lazy(), platform).collect()


def finish(rows: pl.DataFrame, options: ReadOptions, problems: Problems) -> Records:
    times = dates.parse(rows["created_at"], options.dates, problems.file)
    unreadable = rows.filter(times.is_null() & rows["created_at"].is_not_null())
    problems.doubt(unreadable, "created_at", "posts are loaded without a time that can't be read")
    rows = rows.with_columns(created_at=times, collected=True)

    prefix = options.platform_name
    keys = (f"{prefix}:" + rows["id"]).alias("key")
    if keys.has_nulls():
        keys.scatter(keys.is_null().arg_true(), f"{prefix}#" + _content_keys(rows))
    aliases = (
        rows.lazy()
        .drop_nulls("spelling")
        .group_by("spelling", account="author")
        .agg(seen=pl.col("created_at").max().fill_null(0))
        .select(
            "account",
            cells.handle_key(prefix, pl.col("spelling")).alias("handle"),
            "spelling",
            "seen",
        )
    )
    posts = rows.with_columns(keys).select(*POSTS, f"^{KEPT}.*$")
    return Records.of(posts, aliases=aliases.collect())


def _with_references(batch: pl.LazyFrame, platform: str) -> pl.LazyFrame:
    text, retweet = pl.col("text"), pl.col("retweet")
    named_original = pl.coalesce("retweeted", "retweeted_user").is_not_null()
    credited = cells.handle_key(platform, entities.retweeted_handle(text))
    shown = pl.when(retweet).then(entities.without_cut_end(text)).otherwise(text)
    return (
        batch.with_columns(
            *(
                column
                for parent in PARENTS
                for column in (
                    (f"{platform}:" + cells.identifier(pl.col(f"{parent}_id"))).alias(parent),
                    cells.account_key(platform, pl.col(f"{parent}_user_id")).alias(
                        f"{parent}_user"
                    ),
                )
            ),
            credited=credited,
        )
        .with_columns(
            retweet=named_original
            | cells.flag(pl.col("is_retweet")).fill_null(pl.col("credited").is_not_null())
        )
        .with_columns(shown=shown)
        .select(
            "line",
            "author",
            "spelling",
            "text",
            *PARENTS,
            "quoted_user",
            "replied_to_user",
            f"^{KEPT}.*$",
            id=cells.identifier(pl.col("id")),
            created_at=cells.present(pl.col("created_at")),
            lang=cells.present(pl.col("lang")).str.to_lowercase(),
            retweet=pl.when(retweet).then(pl.lit("yes")),
            retweeted_user=pl.when(retweet).then(pl.coalesce("retweeted_user", "credited")),
            **_lists(platform),
        )
    )


def _lists(platform: str) -> dict[str, pl.Expr]:
    """Each list from its own cell, or from the text where that is empty."""
    item, shown = pl.element(), pl.col("shown")
    listed_tags = cells.items(pl.col("hashtags").str.replace_all("[#\uff03]", " "))
    choices = {
        "tags": (
            pl.when(~pl.col("hashtags").is_in(cells.MISSING)).then(
                listed_tags.list.eval(pl.when(cells.is_name(item)).then(item))
            ),
            entities.hashtags(shown),
        ),
        "mentions": (
            cells.items(pl.col("mentioned_user_ids")).list.eval(cells.account_key(platform, item)),
            entities.mentions(shown, platform).list.eval(cells.handle_key(platform, item)),
        ),
        "domains": (
            entities.domains(cells.items(pl.col("urls"))),
            entities.domains(entities.urls(shown)),
        ),
    }
    return {name: pl.coalesce(map(cells.joined, sources)) for name, sources in choices.items()}


def _note_doubts(batch: pl.DataFrame, given: list[str], problems: Problems) -> None:
    for name in (name for name in ID_FIELDS if name in given):
        problems.doubt(
            batch.filter(cells.is_rounded(pl.col(name))),
            name,
            f"ids in {name} were rounded by a spreadsheet or pandas, and are not used",
        )
    flag = pl.col("is_retweet")
    unclear = batch.filter(cells.present(flag).is_not_null() & cells.flag(flag).is_null())
    problems.doubt(unclear, "is_retweet", "values of is_retweet are neither true nor false")


def _content_keys(rows: pl.DataFrame) -> pl.Series:
    """For the posts with no id: a hash of the content, and which repeat of it each is."""
    content = ["author", "created_at", "text", "tags", "mentions", "retweet", *PARENTS]
    fields = pl.col(*content, *(f"{parent}_user" for parent in PARENTS)).cast(pl.String)
    joined = rows.filter(pl.col("id").is_null()).select(
        pl.concat_str(fields.fill_null(""), separator="\t")
    )
    # Polars' own hash changes between its releases, and stored keys must not.
    digests = pl.Series(
        "digest", [xxhash.xxh3_128_hexdigest(row.encode()) for row in joined.to_series()]
    )
    repeat = pl.int_range(pl.len()).over("digest")
    return digests.to_frame().select(pl.format("{}.{}", "digest", repeat)).to_series()
