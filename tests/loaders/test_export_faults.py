"""The ways in which real exports go wrong."""

import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from made_exports import (
    ADA,
    BO,
    CY,
    DI,
    EXPORTS,
    archives,
    fourcat,
    jetstream,
    lines,
    minet,
    table,
    toot,
    twarc_csv,
    url,
    v1,
    v2,
    v2_user,
    web,
)
from support import build, edges, read

from stancegraph import InputError, Study
from stancegraph.loaders.tables import json_values


def test_a_retweet_has_the_hashtags_that_only_the_extended_original_shows(write):
    retweet = v1(BO)
    original = retweet["retweeted_status"]
    original["extended_tweet"] = {key: original.pop(key) for key in ("full_text", "entities")}
    original["text"] = "Vote #Tram… https://t.co/x"
    graph = build(write(lines([retweet])))
    assert edges(graph, "USED") == {
        (user, tag, 1) for user in ("11", "12") for tag in ("tram", "yestotram")
    }
    assert graph.nodes["User"].filter("author")["id"].to_list() == ["12"]


def test_a_retweet_of_a_quote_is_no_quote_and_has_none_of_the_quoted_hashtags(write):
    retweet = v1(BO) | {"retweeted_status": v1(CY), "quoted_status_id_str": ADA.id}
    graph = build(write(lines([retweet])))
    assert edges(graph, "QUOTES") == {(CY.id, ADA.id)}
    assert {edge[:2] for edge in edges(graph, "USED") if edge[0] != "11"} == {
        ("12", "notram"),
        ("13", "notram"),
    }


def test_every_shape_of_xs_profiles(write):
    old, new, none = web(ADA), web(CY), web(DI)["tweet"]
    old["core"]["user_results"]["result"] = {"legacy": {"screen_name": "a", "followers_count": 7}}
    del new["quoted_status_result"]
    none["core"]["user_results"] = {}
    gone = {"__typename": "TweetTombstone"}
    captures = [{"source_platform": "twitter.com", "data": item} for item in (old, new, none, gone)]
    found = write(lines([*captures, {"source_platform": "tiktok.com", "data": {}}]))
    users = build(found).nodes["User"].sort("id")
    assert users.select("id", "followers_count").rows() == [("11", 7), ("13", 5), ("14", None)]
    assert "tiktok.com" in read(found).rejected["reason"].item()
    assert read(found).notices == 1


def test_a_long_post_has_its_whole_text(write):
    whole = ADA.text + " and on #Late"
    on_web = web(ADA) | {"note_tweet": {"note_tweet_results": {"result": {"text": whole}}}}
    in_v2 = v2(ADA) | {"note_tweet": {"text": whole}}
    note = {"noteTweet": {"createdAt": "2023-11-14T22:13:20.000Z", "core": {"text": whole}}}
    write(f"window.YTD.note_tweet.part0 = {json.dumps([note])}", "11/note-tweet.js")
    _, tweets = (write(archives()[name], name) for name in ("11/account.js", "11/tweets.js"))
    for path in (write(lines([on_web]), "web"), write(lines([in_v2]), "v2"), tweets):
        assert read(path).records.posts.select("text", "tags").rows() == [
            (whole, "Tram\x1fYesToTram\x1fLate")
        ]


def test_an_archive_has_its_owners_follows_and_needs_an_owner(write):
    for name, other in (("follower", "21"), ("following", "22")):
        records = json.dumps([{name: {"accountId": other}}])
        folder = write(f"window.YTD.{name}.part0 = {records}", f"data/{name}.js").parent
    with pytest.raises(InputError, match=r"account\.js"):
        read(folder / "follower.js")
    write(archives()["11/account.js"], "data/account.js")
    assert edges(build(folder), "FOLLOWS") == {("21", "11", None), ("11", "22", None)}


def test_context_is_never_counted_however_often_it_repeats(write):
    includes = {"users": [v2_user(DI), v2_user(ADA)], "tweets": [v2(ADA)]}
    pages = [{"data": [v2(DI) | {"id": f"50{n}"}], "includes": includes} for n in range(2)]
    inlined = [
        twarc_csv(ADA) | {"type": "replied_to"},
        *(twarc_csv(DI) | {"id": n, "type": ""} for n in "12"),
    ]
    added = [minet(ADA) | {"match_query": 0}, *(minet(DI) | {"id": n} for n in "12")]
    for content in (lines(pages), table(inlined), table(added)):
        counts = Study.inspect(path := write(content))
        assert (counts.posts, counts.authors, counts.embedded_only, counts.tag_uses) == (2, 1, 1, 0)
        assert ("11", "tram", 1) in edges(build(path), "USED")


def test_a_deleted_parent_is_a_stub_and_a_bad_tweet_costs_only_itself(write):
    reply = {key: value for key, value in v2(DI).items() if key != "entities"}
    broken = v2(CY) | {"referenced_tweets": 7}
    page = {"data": [broken, reply | {"in_reply_to_user_id": "11"}], "errors": [{"title": "Gone"}]}
    path = write(lines([page]))
    graph = build(path)
    assert graph.nodes["Tweet"].select("id", "collected").rows() == [(DI.id, True), (ADA.id, False)]
    assert edges(graph, "TARGETS") == {(DI.id, "11")}
    assert json.loads(read(path).rejected["record"].item()) == broken


def test_rounded_ids_are_recovered_from_addresses_or_not_used(write, warnings_given):
    rows = [twarc_csv(post) | {"id": "1.72455E+18"} for post in (ADA, CY)]
    rows.append(twarc_csv(DI) | {"referenced_tweets.replied_to.id": repr(float(ADA.id))})
    graph = build(write(table(rows)))
    assert graph.nodes["Tweet"]["kind"].to_list()[:3] == ["post", "quote", "reply"]
    assert not edges(graph, "REPLIES_TO")
    assert "referenced_tweets.replied_to.id were rounded" in warnings_given[1]
    recovered = write(f"id,username,text,link\n{float(ADA.id):.5E},ada,hello,{url(ADA)}\n")
    assert read(recovered).records.posts["id"].item() == ADA.id


def test_ids_that_excel_rounded_and_wrote_in_full_are_not_used(write):
    rows = "".join(f"{post.id[:15]}0000,{post.user},hello\n" for post in (ADA, CY, DI))
    assert read(write("id,user_id,text\n" + rows)).records.posts["id"].null_count() == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_what_windows_redirects_into_a_file(write, encoding):
    tweet = v1(ADA) | {"full_text": "Grüße 🚋 #Straßenbahn", "entities": {}}
    path = write(json.dumps(tweet, ensure_ascii=False) + "\r\n", encoding=encoding)
    assert read(path).records.posts.select("text", "tags").rows() == [
        (tweet["full_text"], "Straßenbahn")
    ]


def test_a_stream_with_notices_and_broken_lines(write):
    half_an_emoji = json.dumps(v1(CY) | {"full_text": "cut \ud83d", "quoted_status": None})
    stream = [
        b'{"limit":{"track":22}}',
        b"",
        json.dumps(dict(reversed(v1(ADA).items()))).encode(),
        b'{"delete":{"status":{"id_str":"8"}}}',
        b'{"id_str":"9","text":"cut of',
        half_an_emoji.encode() + json.dumps(v1(DI)).encode(),
        json.dumps(v1(BO)).encode().replace(b"Vote", b"V\xe9te"),
        b'{"what": "is this"}',
    ]
    found = read(write(b"\r\n".join(stream)))
    assert found.records.posts["id"].to_list() == [ADA.id, CY.id, DI.id]
    assert (found.notices, found.rejected["line"].to_list()) == (2, [5, 7, 8])


def test_a_compressed_stream_that_was_cut_off_keeps_what_it_has(write):
    packed = gzip.compress(lines(v1(ADA) | {"id_str": f"{n**5}"} for n in range(1, 500)).encode())
    found = read(write(packed[:-200]))
    assert 400 < found.records.posts.height < 499
    assert found.rejected["line"].to_list() == [found.records.posts.height + 1]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(window=st.integers(1, 300), broken=st.integers(0, 4), indent=st.sampled_from([1, 4, "\t"]))
def test_an_indented_array_survives_any_window_and_a_broken_item(
    write, monkeypatch, window, broken, indent
):
    monkeypatch.setattr(json_values, "WINDOW", window)
    posts = [{"user_id": n, "hashtags": ["a", "b"], "text": f"{n} ]}}"} for n in range(5)]
    text = json.dumps(posts, indent=indent).replace(f'"{broken} ]}}"', '"unclosed')
    found = read(write(text))
    assert found.records.posts["text"].to_list() == [f"{n} ]}}" for n in range(5) if n != broken]
    assert found.rejected["line"].to_list() == [2 + 8 * broken]


def test_an_array_that_stops_early_says_so(write):
    found = read(write(EXPORTS["Twitter v1.1/array"].removesuffix("]")))
    assert found.rejected["reason"].to_list() == ["the file ends before its array does"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines([{"limit": {"track": 1}}]), "only notices"),
        (lines([{"data": [{"tweet_count": 3}], "meta": {}}]), "only notices, counts"),
        (lines([{"source_platform": "twitter.com", "data": {"moved": 1}}]), "'legacy' is missing"),
        (table([fourcat(ADA) | {"author": "REDACTED", "author_id": "REDACTED"}]), "anonymised"),
        ("[" * 100_000 + "{", "No record|no rows|has the columns"),
        ("tweet_id,user_id\n1001,11\n1002,12\n", "has the columns"),
        (b"name".ljust(257, b"\0") + b"ustar\0" + bytes(300), "tar archive"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_yields_nothing_is_an_error(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write(content))


def test_a_record_beyond_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(json_values, "LONGEST_VALUE", 500)
    for content in (lines([v1(BO)]), json.dumps([v1(BO)])):
        with pytest.raises(InputError, match="over 500 characters"):
            read(write(content))


def test_one_handle_on_two_mastodon_servers_is_two_accounts(write):
    elsewhere = json.dumps(toot(ADA)).replace("town.example", "city.example")
    users = build(write(lines([toot(ADA)])), write(elsewhere, "other")).nodes["User"]
    assert sorted(users["username"]) == ["Ada_Quill@city.example", "Ada_Quill@town.example"]


def test_a_bluesky_clock_in_the_future_gives_way_to_the_servers(write):
    event = jetstream(ADA)[0]
    event["commit"]["record"]["createdAt"] = "2099-01-01T00:00:00Z"
    assert (
        read(write(lines([event]))).records.posts["created_at"].item() == event["time_us"] // 1000
    )
