"""One invented conversation, written as each tool would export it.

Ada posts; Bo retweets her; Cy quotes her; Di replies to her.
"""

import csv
import io
import json
from collections import namedtuple
from datetime import UTC, datetime

import pandas as pd

Post = namedtuple("Post", "id user handle text tags minute kind")
ID = {
    minute: str((1_700_000_000_000 + minute * 60_000 - 1_288_834_974_657 << 22) + 7)
    for minute in range(4)
}
LINK = "https://www.echo.example/tram"
BIO, PLACE = "Likes trams", "Alderport"
ADA = Post(ID[0], "11", "Ada_Quill", "Vote & ride\n#Tram #YesToTram", ["Tram", "YesToTram"], 0, "")
BO = Post(
    ID[1], "12", "bo_lind", "RT @Ada_Quill: Vote & ride\n#Tram #YesToT…", ["Tram"], 1, "retweeted"
)
CY = Post(ID[2], "13", "cy_moor", "nonsense #NoTram", ["NoTram"], 2, "quoted")
DI = Post(ID[3], "14", "di_fenn", "@Ada_Quill agreed", [], 3, "replied_to")
POSTS = [ADA, BO, CY, DI]


def time(post):
    return datetime.fromtimestamp(1_700_000_000 + post.minute * 60, UTC)


def escaped(post):
    return post.text.replace("&", "&amp;")


def url(post):
    return f"https://twitter.com/{post.handle}/status/{post.id}"


def named(post):
    return [ADA] if post in (BO, DI) else []


def links(post):
    return [LINK] if post is ADA else [url(ADA)] if post is CY else []


def of(post, kind, value):
    return value if post.kind == kind else None


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def v1_body(post):
    return {
        "id_str": post.id,
        "created_at": time(post).strftime("%a %b %d %H:%M:%S +0000 %Y"),
        "full_text": escaped(post),
        "entities": {
            "hashtags": [{"text": tag} for tag in post.tags],
            "user_mentions": [{"id_str": p.user, "screen_name": p.handle} for p in named(post)],
            "urls": [{"expanded_url": link} for link in links(post)],
        },
        "quoted_status_id_str": of(post, "quoted", ADA.id),
        "in_reply_to_status_id_str": of(post, "replied_to", ADA.id),
        "in_reply_to_user_id_str": of(post, "replied_to", ADA.user),
    }


def v1_user(post):
    about = {"description": BIO, "location": PLACE, "followers_count": 5}
    return {"id_str": post.user, "screen_name": post.handle, **about}


def v1(post):
    inner = {f"{post.kind}_status": v1(ADA)} if post in (BO, CY) else {}
    return v1_body(post) | {"user": v1_user(post)} | inner


def v2(post):
    return {
        "id": post.id,
        "author_id": post.user,
        "created_at": time(post).isoformat(),
        "text": escaped(post),
        "entities": {
            "hashtags": [{"tag": tag} for tag in post.tags] or {},
            "mentions": [{"username": other.handle} for other in named(post)],
            "urls": [{"expanded_url": link} for link in links(post)],
        },
        "referenced_tweets": [{"type": post.kind, "id": ADA.id}] if post.kind else {},
    }


def v2_user(post):
    about = {"description": BIO, "location": PLACE, "public_metrics": {"followers_count": 5}}
    return {"id": post.user, "username": post.handle, "name": "N", **about}


def v2_flat(post):
    references = [{"type": post.kind, **v2_flat(ADA)}] if post.kind else []
    return v2(post) | {"author": v2_user(post), "referenced_tweets": references}


INCLUDES = {"users": list(map(v2_user, POSTS)), "tweets": [v2(ADA)]}


def web(post):
    user = {
        "id": "VXNlcjox",
        "rest_id": post.user,
        "core": {"screen_name": post.handle},
        "profile_bio": {"description": BIO},
        "location": {"location": PLACE},
        "relationship_counts": {"followers": 5},
    }
    legacy = v1_body(post) | {"user_id_str": post.user}
    tweet = {"rest_id": post.id, "core": {"user_results": {"result": user}}, "legacy": legacy}
    if post is BO:
        legacy["retweeted_status_result"] = {"result": web(ADA)}
    if post is CY:
        tweet["quoted_status_result"] = {"result": web(ADA)}
    return {"__typename": "TweetWithVisibilityResults", "tweet": tweet} if post is DI else tweet


def sn(post):
    def user(of_post):
        about = {"rawDescription": BIO, "location": PLACE, "followersCount": 5}
        return {"id": int(of_post.user), "username": of_post.handle, **about}

    return {
        "id": int(post.id),
        "date": time(post).isoformat(),
        "content": escaped(post),
        "user": user(post),
        "conversationId": int(ADA.id if post is DI else post.id),
        "hashtags": post.tags or None,
        "outlinks": links(post),
        "mentionedUsers": list(map(user, named(post))),
        "retweetedTweet": sn(ADA) if post is BO else None,
        "quotedTweet": sn(ADA) if post is CY else None,
        "inReplyToTweetId": of(post, "replied_to", int(ADA.id)),
        "inReplyToUser": of(post, "replied_to", user(ADA)),
    }


def twarc_csv(post):
    shown = ADA if post is BO else post
    kinds = ("retweeted", "quoted", "replied_to")
    return {
        "id": post.id,
        **{f"referenced_tweets.{kind}.id": of(post, kind, ADA.id) for kind in kinds},
        "author_id": post.user,
        "created_at": time(post).isoformat(),
        "text": escaped(shown).replace("\n", "\\n"),
        "entities.hashtags": json.dumps([f"#{tag}" for tag in shown.tags]),
        "entities.mentions": json.dumps(
            [{"username": p.handle, "id": p.user} for p in named(shown)]
        ),
        "entities.urls": json.dumps(links(shown)),
        "author.username": post.handle,
        "author.description": BIO,
        "author.location": PLACE,
        "author.public_metrics.followers_count": 5,
    }


def twarc_1(post):
    kind = {"retweeted": "retweet", "quoted": "quote", "replied_to": "reply"}.get(post.kind)
    return {
        "id": post.id,
        "created_at": v1_body(post)["created_at"],
        "user_screen_name": post.handle,
        "text": escaped(ADA if post is BO else post),
        "tweet_type": kind or "original",
        "hashtags": " ".join(post.tags),
        "urls": " ".join(links(post)),
        "in_reply_to_status_id": of(post, "replied_to", ADA.id),
        "retweet_or_quote_id": ADA.id if post in (BO, CY) else None,
        "user_id": post.user,
        "user_description": BIO,
        "user_location": PLACE,
        "user_followers_count": 5,
    }


def whole_text(post):
    return f"RT @{ADA.handle}: {ADA.text}" if post is BO else post.text


def fourcat(post):
    return {
        "id": post.id,
        "thread_id": ADA.id,
        "timestamp": f"{time(post):%Y-%m-%d %H:%M:%S}",
        "body": whole_text(post),
        "author": post.handle,
        "author_id": post.user,
        "author_bio": BIO,
        "author_location": PLACE,
        "author_followers": 5,
        "is_retweet": of(post, "retweeted", "yes") or "no",
        "retweeted_user": of(post, "retweeted", ADA.handle),
        "is_quote_tweet": of(post, "quoted", "yes") or "no",
        "quoted_user": of(post, "quoted", ADA.handle),
        "is_reply": of(post, "replied_to", "yes") or "no",
        "replied_user": of(post, "replied_to", ADA.handle),
        "hashtags": ",".join(post.tags),
        "urls": ",".join(links(post)),
        "mentions": ",".join(other.handle for other in named(post)),
    }


def tcat(post):
    return {
        "id": post.id,
        "time": int(time(post).timestamp()),
        "created_at": "2001-01-01 00:00:00",
        "from_user_name": post.handle,
        "text": whole_text(post),
        "to_user_name": of(post, "replied_to", ADA.handle),
        "in_reply_to_status_id": of(post, "replied_to", ADA.id),
        "quoted_status_id": of(post, "quoted", ADA.id),
        "location": PLACE,
        "from_user_id": post.user,
        "from_user_description": BIO,
        "from_user_followercount": 5,
        "urls": "; ".join(links(post)),
    }


def rtweet(post):
    def cells(prefix, of_post, is_there=True):
        values = {
            "status_id": f"x{of_post.id}",
            "user_id": f"x{of_post.user}",
            "screen_name": of_post.handle,
            "text": escaped(of_post),
            "created_at": f"{time(of_post):%Y-%m-%d %H:%M:%S}",
        }
        return {prefix + name: value if is_there else "NA" for name, value in values.items()}

    return {
        **cells("", post),
        "reply_to_status_id": of(post, "replied_to", f"x{ADA.id}") or "NA",
        "is_retweet": str(post is BO).upper(),
        "hashtags": " ".join(post.tags) or "NA",
        "urls_expanded_url": " ".join(links(post)) or "NA",
        "mentions_user_id": " ".join(f"x{other.user}" for other in named(post)) or "NA",
        **cells("retweet_", ADA, post is BO),
        **cells("quoted_", ADA, post is CY),
        "description": BIO,
        "location": PLACE,
        "followers_count": 5,
    }


def twint(post):
    """The older kind, in which a retweet's row is its original's."""
    shown = ADA if post is BO else post
    return {
        "id": shown.id,
        "conversation_id": ADA.id if post is DI else shown.id,
        "created_at": "2023-11-15 05:13:20 SE Asia Standard Time",
        "date": "2023-11-15",
        "time": "05:13:20",
        "user_id": shown.user,
        "username": shown.handle.lower(),
        "tweet": shown.text,
        "mentions": [other.handle.lower() for other in named(shown)],
        "urls": links(shown),
        "hashtags": [f"#{tag.lower()}" for tag in shown.tags],
        "retweet": post is BO,
        "quote_url": of(post, "quoted", url(ADA)),
        "user_rt_id": of(post, "retweeted", BO.user),
        "user_rt": of(post, "retweeted", BO.handle),
        "retweet_id": of(post, "retweeted", BO.id),
        "reply_to": [{"user_id": p.user, "username": p.handle} for p in (shown, *named(shown))],
    }


def minet(post):
    pasted = f" « {ADA.handle}: {ADA.text} — {url(ADA)} »" if post is CY else ""
    return {
        "id": post.id,
        "timestamp_utc": f"{time(post).timestamp():.1f}",
        "user_screen_name": post.handle,
        "text": whole_text(post) + pasted,
        "to_tweetid": of(post, "replied_to", ADA.id),
        "user_id": post.user,
        "user_name": "Not The Handle",
        "user_description": BIO,
        "user_location": PLACE,
        "user_followers": 5,
        "match_query": 1,
        "retweeted_id": of(post, "retweeted", ADA.id),
        "quoted_id": of(post, "quoted", ADA.id),
        "links": "|".join(links(post)),
        "mentioned_names": "|".join(other.handle for other in named(post)),
        "mentioned_ids": "|".join(other.user for other in named(post)),
        "hashtags": "" if post is CY else "|".join(post.tags),
    }


def did(post):
    return f"did:plc:{post.user}"


def at_uri(post):
    return f"at://{did(post)}/app.bsky.feed.{'repost' if post is BO else 'post'}/{post.id}"


def sky_record(post):
    features = [
        *({"$type": "app.bsky.richtext.facet#tag", "tag": tag} for tag in post.tags),
        *({"$type": "app.bsky.richtext.facet#mention", "did": did(p)} for p in named(post)),
        *([{"$type": "app.bsky.richtext.facet#link", "uri": LINK}] if post is ADA else []),
    ]
    parent = {"uri": at_uri(ADA)}
    return {
        "createdAt": time(post).isoformat(),
        **({"subject": parent} if post is BO else {"text": post.text}),
        "facets": [{"features": features}],
        "reply": of(post, "replied_to", {"parent": parent}),
        "embed": of(post, "quoted", {"$type": "app.bsky.embed.record", "record": parent}),
    }


def jetstream(post):
    collection, rkey = at_uri(post).split("/")[3:]
    commit = {"collection": collection, "rkey": rkey, "record": sky_record(post)}
    event = {"did": did(post), "time_us": 1_700_000_500_000_000}
    return [event | {"commit": commit}, event | {"identity": {"handle": post.handle}}]


def sky_item(post):
    author = {"did": did(post), "handle": post.handle}
    if post is BO:
        reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": time(post).isoformat()}
        return sky_item(ADA) | {"reason": reason | {"by": author}}
    return {"post": {"uri": at_uri(post), "author": author, "record": sky_record(post)}}


def minet_bluesky(post):
    shown = ADA if post is BO else post
    return {
        "did": "not the author",
        "uri": at_uri(shown),
        "timestamp_utc": int(time(shown).timestamp()),
        "user_did": did(shown),
        "user_handle": shown.handle,
        "text": shown.text + " « pasted #Other »",
        "original_text": shown.text,
        "to_post_uri": of(post, "replied_to", at_uri(ADA)),
        "repost_by_user_did": of(post, "retweeted", did(BO)),
        "repost_by_user_handle": of(post, "retweeted", BO.handle),
        "repost_timestamp_utc": of(post, "retweeted", int(time(BO).timestamp())),
        "quoted_uri": of(post, "quoted", at_uri(ADA)),
        "links": LINK if shown is ADA else "",
        "mentioned_user_dids": "|".join(map(did, named(shown))),
        "hashtags": "|".join(shown.tags),
    }


def toot(post):
    def account(of_post):
        home = f"https://town.example/@{of_post.handle}"
        return {"id": of_post.user, "acct": of_post.handle, "url": home, "note": f"<p>{BIO}</p>"}

    html = escaped(post).replace("\n", "<br>")
    for tag in post.tags:
        html = html.replace(f"#{tag}", f'<a href="/tags/{tag}">#<span>{tag}</span></a>')
    link = f"<p><a><span>https://www.</span>{LINK[12:]}</a></p>" if post is ADA else ""
    return {
        "id": f"local{post.minute}",
        "uri": f"https://town.example/statuses/{post.id}",
        "created_at": time(post).isoformat(),
        "account": account(post),
        "content": "" if post is BO else f"<p>{html}</p>{link}",
        "tags": [] if post is BO else [{"name": tag.lower()} for tag in post.tags],
        "mentions": [account(ADA)] if post is DI else [],
        "reblog": toot(ADA) if post is BO else None,
        "quote": {"quoted_status": toot(ADA)} if post is CY else None,
        "in_reply_to_id": of(post, "replied_to", "local0"),
        "in_reply_to_account_id": of(post, "replied_to", ADA.user),
    }


def archives():
    def part(name, records):
        return f"window.YTD.{name}.part0 = {json.dumps(records, indent=2)}"

    files = {}
    for post in POSTS:
        tweet = v1_body(
            post._replace(text=whole_text(post), tags=(ADA if post is BO else post).tags)
        )
        tweet["entities"] = v1_body(post)["entities"] | {"hashtags": tweet["entities"]["hashtags"]}
        tweet["quoted_status_id_str"] = None
        if post is CY:
            tweet["full_text"] += " https://t.co/q"
            tweet["entities"]["urls"][0]["url"] = "https://t.co/q"
        account = {"accountId": post.user, "username": post.handle, "email": "secret@mail.example"}
        about = {"description": {"bio": BIO, "location": PLACE}}
        files |= {
            f"{post.user}/tweets.js": part("tweets", [{"tweet": tweet}]),
            f"{post.user}/account.js": part("account", [{"account": account}]),
            f"{post.user}/profile.js": part("profile", [{"profile": about}]),
            f"{post.user}/direct-messages.js": part("direct_messages", [{"text": "secret"}]),
        }
    return files


def each(write_one):
    return [write_one(post) for post in POSTS]


EXPORTS = {
    "Twitter v1.1/lines": lines(each(v1)),
    "Twitter v1.1/array": json.dumps(each(v1), indent=2),
    "Twitter v1.1/pandas": pd.DataFrame(each(v1)).to_csv(),
    "Twitter v1.1/dotted": pd.json_normalize(each(v1)).to_csv(),
    "Twitter v2/page": lines([{"data": each(v2), "includes": INCLUDES, "errors": [{}]}]),
    "Twitter v2/stream": lines({"data": v2(post), "includes": INCLUDES} for post in POSTS),
    "Twitter v2/flat": lines(each(v2_flat)),
    "Twitter v2/academictwitteR": {
        "data_1.json": json.dumps(each(v2)),
        "users_1.json": json.dumps(INCLUDES),
    },
    "X archive/four": archives(),
    "Zeeschuimer/capture": lines(
        {"id": 1, "source_platform": "twitter.com", "data": tweet} for tweet in each(web)
    ),
    "Zeeschuimer/4cat": lines(tweet | {"__import_meta": {}} for tweet in each(web)),
    "Zeeschuimer/response": json.dumps(
        {"data": {"entries": [{"tweet_results": {"result": tweet}} for tweet in each(web)]}}
    ),
    "snscrape/lines": lines(each(sn)),
    "snscrape/pandas": pd.DataFrame(each(sn)).to_csv(),
    "twarc-csv/csv": table(each(twarc_csv)),
    "twarc 1/csv": table(each(twarc_1)),
    "4CAT/semicolons": table(each(fourcat), delimiter=";"),
    "DMI-TCAT/tabs": "\ufeff" + table(each(tcat), delimiter="\t"),
    "rtweet/csv": table(each(rtweet)),
    "twint/csv": table(each(twint)),
    "twint/lines": lines(each(twint)),
    "minet/twitter": table(each(minet)),
    "minet/bluesky": table(each(minet_bluesky)),
    "Bluesky Jetstream/lines": lines(event for events in each(jetstream) for event in events),
    "Bluesky/feed": json.dumps({"feed": each(sky_item)}, indent=1),
    "Mastodon/newest first": json.dumps(each(toot)[::-1]),
}
"""By the format's name and a note. The content of a file, or several by name."""
