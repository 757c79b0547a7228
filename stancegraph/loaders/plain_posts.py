"""The plain post table: a row per post, with an author and text or hashtags."""

from collections.abc import Callable

import polars as pl
import xxhash

from stancegraph.core.posts import KEPT, PARENTS, POSTS, Records
from stancegraph.loaders import cells, dates, entities
from stancegraph.loaders.options import ReadOptions
from stancegraph.loaders.problems import Problems
from stancegraph.loaders.tables.header import Layout

LONGEST_POST = 500_000
"""In bytes. The bulk importer needs a whole record in its buffer."""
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
IS_RETWEET = pl.col("kind") == "retweet"
USERS_OWN = f"^{KEPT}.*$"


def read_batch(batch: pl.DataFrame, options: ReadOptions, problems: Problems) -> pl.DataFrame:
    """The post table's columns, but for the key and the time, which depend on the whole file."""
    platform, given = options.platform_name, batch.columns
    _note_doubts(batch, problems)
    too_long = pl.sum_horizontal(pl.col(given).exclude("line").str.len_bytes()) > LONGEST_POST
    absent = [pl.lit(None, pl.String).alias(name) for name in LAYOUT.fields if name not in given]
    batch = _with_author(batch.with_columns(absent), platform)
    for reason, broken in {
        "no usable user_id or username": pl.col("author").is_null(),
        f"over {LONGEST_POST:,} bytes long": too_long,
    }.items():
        for row in batch.filter(broken).select(given).iter_rows(named=True):
            problems.reject(row.pop("line"), reason, str(row))
        batch = batch.filter(~broken)
    batch = _with_references(batch, platform)
    return batch.select(
        "line",
        "author",
        "spelling",
        "kind",
        "text",
        *PARENTS,
        *(f"{parent}_user" for parent in PARENTS),
        USERS_OWN,
        id=cells.identifier(pl.col("id")),
        created_at=cells.present(pl.col("created_at")),
        lang=cells.present(pl.col("lang")).str.to_lowercase(),
        **_lists(batch, platform),
    )


def finish(rows: pl.DataFrame, options: ReadOptions, problems: Problems) -> Records:
    platform = options.platform_name
    times = dates.parse(rows["created_at"], options.dates, problems.file)
    unreadable = rows.filter(times.is_null() & rows["created_at"].is_not_null())
    problems.doubt(unreadable, "created_at", "some times can't be read, and are left empty")
    rows = rows.with_columns(created_at=times, collected=True)

    keys = (f"{platform}:" + rows["id"]).alias("key")
    if keys.has_nulls():
        keys.scatter(keys.is_null().arg_true(), f"{platform}#" + _content_keys(rows))
    aliases = (
        rows.group_by("spelling", account="author")
        .agg(seen=pl.col("created_at").max().fill_null(0))
        .drop_nulls("spelling")
        .with_columns(handle=cells.handle_key(platform, pl.col("spelling")))
        .select("account", "handle", "spelling", "seen")
    )
    return Records.of(rows.with_columns(keys).select(*POSTS, USERS_OWN), aliases=aliases)


def _with_author(batch: pl.DataFrame, platform: str) -> pl.DataFrame:
    by_id = pl.col("author")
    without_id = pl.when(by_id.is_null()).then("spelling")
    return batch.with_columns(
        author=cells.account_key(platform, pl.col("user_id")),
        spelling=cells.handle(pl.col("username")),
    ).with_columns(author=by_id.fill_null(cells.handle_key(platform, without_id)))


def _with_references(batch: pl.DataFrame, platform: str) -> pl.DataFrame:
    credited, flag = pl.col("credited"), cells.flag(pl.col("is_retweet"))

    def names(parent: str) -> pl.Expr:
        # Even an id that was rounded beyond use tells what kind of post this is.
        cells_of_parent = cells.present(pl.col(f"{parent}_id", f"{parent}_user_id"))
        return pl.coalesce(cells_of_parent).is_not_null()

    kind = (
        pl.when(names("retweeted") | flag.fill_null(credited.is_not_null()))
        .then(pl.lit("retweet"))
        .when(names("replied_to"))
        .then(pl.lit("reply"))
        .when(names("quoted"))
        .then(pl.lit("quote"))
        .otherwise(pl.lit("post"))
    )
    return (
        batch.with_columns(
            cells.filled(pl.col("text", USERS_OWN).str.replace_all("\x00", "", literal=True)),
            credited=cells.handle_key(platform, entities.retweeted_handle(pl.col("text"))),
            **{name: f"{platform}:" + cells.identifier(pl.col(f"{name}_id")) for name in PARENTS},
            **{
                f"{name}_user": cells.account_key(platform, pl.col(f"{name}_user_id"))
                for name in PARENTS
            },
        )
        .with_columns(kind=kind)
        .with_columns(pl.col("retweeted_user").fill_null(pl.when(IS_RETWEET).then(credited)))
    )


def _lists(batch: pl.DataFrame, platform: str) -> dict[str, pl.Series]:
    """Each list from its own cell, or from the text where that is empty."""
    text, item = pl.col("text"), pl.element()
    shown = pl.coalesce(entities.without_cut_end(pl.when(IS_RETWEET).then(text)), text)
    batch = batch.with_columns(text=shown).with_columns(prose=entities.prose(text))

    def read(column: str, items: Callable[[pl.Expr], pl.Expr], sign: str = "") -> pl.Series:
        # List operations cost as much on an empty row as on a full one, and most are empty.
        rows = batch[column].str.contains(sign).arg_true()
        lists = batch.select(column)[rows].select(cells.joined(items(pl.col(column))))
        return batch[column].clear(batch.height).scatter(rows, lists.to_series())

    def listed_tags(cell: pl.Expr) -> pl.Expr:
        items = cells.items(cell.str.replace_all("[#\uff03]", " #"))
        return items.list.eval(cells.name(item.str.strip_prefix("#")))

    def listed_mentions(cell: pl.Expr) -> pl.Expr:
        return cells.items(cell).list.eval(cells.account_key(platform, item))

    def mentions(prose: pl.Expr) -> pl.Expr:
        return entities.mentions(prose, platform).list.eval(cells.handle_key(platform, item))

    return {
        "tags": read("hashtags", listed_tags).fill_null(read("prose", entities.hashtags, "#")),
        "mentions": read("mentioned_user_ids", listed_mentions).fill_null(
            read("prose", mentions, "@")
        ),
        "domains": read("urls", lambda cell: entities.domains(cells.items(cell))).fill_null(
            read("text", lambda shown: entities.domains(entities.urls(shown)), r"://|www\.")
        ),
    }


def _note_doubts(batch: pl.DataFrame, problems: Problems) -> None:
    for name in (name for name in ID_FIELDS if name in batch):
        problems.doubt(
            batch.filter(cells.is_rounded(pl.col(name))),
            name,
            f"ids in {name} were rounded by a spreadsheet or pandas, and are not used",
        )
    if "is_retweet" in batch:
        flag = pl.col("is_retweet")
        unclear = batch.filter(cells.present(flag).is_not_null() & cells.flag(flag).is_null())
        problems.doubt(unclear, "is_retweet", "values of is_retweet are neither true nor false")


def _content_keys(rows: pl.DataFrame) -> pl.Series:
    """For the posts with no id: a hash of the content, and which repeat of it each is."""
    # What is found in a text adds nothing to it, and a later release may find it differently.
    derivable = pl.col("tags", "mentions", "kind", *(f"{parent}_user" for parent in PARENTS))
    fields = [
        pl.col("author", "created_at", "text", *PARENTS).cast(pl.String).fill_null(""),
        pl.when(pl.col("text").is_null()).then(derivable).fill_null(""),
    ]
    contents = rows.filter(pl.col("id").is_null()).select(pl.concat_str(fields, separator="\t"))
    # Polars' own hash changes between its releases, and stored keys must not.
    digests = [xxhash.xxh3_128_hexdigest(content.encode()) for content in contents.to_series()]
    numbered = pl.format("{}.{}", "digest", pl.int_range(pl.len()).over("digest"))
    return pl.DataFrame({"digest": digests}).select(numbered).to_series()
