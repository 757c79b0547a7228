"""What the graph holds, for the manual's reference and for Bloom. A test holds a study to it."""

from typing import NamedTuple


class Property(NamedTuple):
    name: str
    """With <topic>, <side> or <label> where those go."""
    kind: str
    meaning: str


class Relationship(NamedTuple):
    start: str
    end: str
    properties: tuple[str, ...]
    meaning: str


def _properties(*rows: tuple[str, str, str]) -> list[Property]:
    return [Property(name, kind, about) for names, kind, about in rows for name in names.split()]


NODES = {
    "User": _properties(
        ("key", "string", "Unique: `platform:id`, or `platform@handle` if no id is known."),
        ("id", "string", "As given."),
        ("username", "string", "The handle that it was last seen with."),
        ("author", "boolean", "Whether it has collected posts. Other users are only referred to."),
        ("posts", "integer", "How many."),
        ("name bio location", "string", "From its profile, as are any `--keep` columns."),
        ("followers_count following_count posts_count listed_count", "integer", "The same."),
        ("verified protected bot", "boolean", "The same."),
        ("joined_at", "datetime", "The same."),
        ("given", "string", "What its profile's records said. Loading needs it."),
        ("embedding", "list", "From `train`, for users with a hashtag."),
        ("stance_<topic>", "string", "On authors: a side, or `undecided`."),
        ("p_<topic>_<side>", "float", "The probability of each side."),
        ("silent_<topic>", "boolean", "Whether it used none of the topic's hashtags."),
        ("evidence_<topic>", "integer", "How much the method had to go on."),
        ("affinity_<topic>", "list", "Equation 8's scores from 0 to 1, with sides in name order."),
        ("text_stance_<topic>", "string", "From `text stance`, on authors of the topic's posts."),
        ("text_p_<topic>_<side>", "float", "Its probabilities."),
        ("emotion_<label>", "float", "From `emotions`: the mean over its posts."),
    ),
    "Tweet": _properties(
        ("key", "string", "Unique: `platform:id`, or `platform#digest.repeat` if it has no id."),
        ("id text lang", "string", "As loaded, as are any `--keep` columns."),
        ("created_at", "datetime", "In UTC."),
        ("domains", "list", "The sites that it links to."),
        ("kind", "string", "`retweet`, else `reply`, else `quote`, else `post`."),
        ("collected", "boolean", "False for a post held as context, or a stub with only an id."),
        ("given", "string", "The references in its record. Loading needs them."),
        ("stance_<topic>", "string", "From `text stance`: a side, or `no_opinion`."),
        ("p_<topic>_<side>", "float", "The probability of each, and of `no_opinion`."),
        ("sentiment emotion", "string", "The likeliest label."),
        ("sentiment_<label> emotion_<label>", "float", "Each label's probability."),
    ),
    "Hashtag": _properties(
        ("name", "string", "Unique: in lower case, and without accents on Latin letters."),
        ("display", "string", "The commonest spelling."),
        ("spellings spelling_counts", "list", "Every spelling, and how often it occurs."),
        ("community", "integer", "From `tree`, on trendy hashtags."),
        ("audience", "integer", "The authors who interact with it, also from `tree`."),
    ),
    "Alias": _properties(
        ("account handle spelling", "string", "An account's key, and a handle that it has had."),
        ("seen", "integer", "When that was last, in milliseconds since 1970."),
    ),
    "Run": _properties(
        ("number seed", "integer", "Its place among the writes to the study, and its random seed."),
        ("kind topic", "string", "What it wrote."),
        ("fingerprint basis", "string", "Digests of its settings, and of what it started from."),
        ("settings versions timings scores", "string", "JSON."),
        ("complete", "boolean", "Set last."),
        ("started_at finished_at", "datetime", "In UTC."),
    ),
    "Study": _properties(
        ("id", "string", "Marks the database as this study's."),
        ("schema", "integer", "The study format."),
        ("revision", "string", "Changes whenever the collection does."),
        ("platform", "string", "Of plain tables."),
        ("kept", "list", "The posts' `--keep` columns."),
        ("demo indexed", "boolean", "Whether it holds the demo, and has its indexes."),
    ),
}
RELATIONSHIPS = {
    "POSTED": Relationship("User", "Tweet", (), "Its author."),
    "TAGS": Relationship("Tweet", "Hashtag", (), "A retweet has its original's."),
    "RETWEETS": Relationship("Tweet", "Tweet", (), "The original."),
    "QUOTES": Relationship("Tweet", "Tweet", (), "The quoted post."),
    "REPLIES_TO": Relationship("Tweet", "Tweet", (), "The post that it answers."),
    "TARGETS": Relationship("Tweet", "User", (), "The author of any of those three."),
    "MENTIONS": Relationship("Tweet", "User", (), "`RT @name` is no mention."),
    "FOLLOWS": Relationship("User", "User", ("given",), "From files of follows."),
    "USED": Relationship("User", "Hashtag", ("count",), "Its posts with it, filtered or not."),
    "SIMILAR_TO": Relationship("User", "User", ("pathsim",), "From `similar`."),
    "CO_USED": Relationship(
        "Hashtag", "Hashtag", ("users",), "From `tree`, from the more popular."
    ),
    "PARENT_OF": Relationship("Hashtag", "Hashtag", ("users",), "The tree itself."),
}
