"""py2neo's object models of the graph, for notebooks. They need the extra `py2neo`."""

from typing import Any

from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository

from stancegraph.graph import properties
from stancegraph.server.address import Address


class _Node(Model):  # type: ignore[misc]
    def __getitem__(self, name: str) -> Any:
        """Any property, such as a result."""
        return self.__node__[name]


class Hashtag(_Node):
    __primarykey__ = "name"
    name, display, community, audience = Property(), Property(), Property(), Property()
    posts, users = RelatedFrom("Tweet", "TAGS"), RelatedFrom("User", "USED")
    parents, children = RelatedFrom("Hashtag", "PARENT_OF"), RelatedTo("Hashtag", "PARENT_OF")


class Tweet(_Node):
    __primarykey__ = "key"
    key, id, kind, text, created_at = Property(), Property(), Property(), Property(), Property()
    authors, hashtags = RelatedFrom("User", "POSTED"), RelatedTo("Hashtag", "TAGS")
    mentions, targets = RelatedTo("User", "MENTIONS"), RelatedTo("User", "TARGETS")
    retweets = RelatedFrom("Tweet", "RETWEETS")


class User(_Node):
    __primarykey__ = "key"
    key, id, username, author, bio = Property(), Property(), Property(), Property(), Property()
    tweets, hashtags = RelatedTo("Tweet", "POSTED"), RelatedTo("Hashtag", "USED")
    follows, followers = RelatedTo("User", "FOLLOWS"), RelatedFrom("User", "FOLLOWS")
    similar = RelatedTo("User", "SIMILAR_TO")

    def stance(self, topic: str = "main") -> str | None:
        return self[f"stance_{properties.word(topic)}"]


def repository(address: Address) -> Repository:
    return Repository(address.uri, auth=(address.user, address.password), name=address.database)
