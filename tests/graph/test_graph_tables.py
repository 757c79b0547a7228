import pytest
from support import build, edges

from stancegraph import InputError, Study

POSTS = """id,user_id,username,text,retweeted_id,quoted_id,replied_to_id
1,11,ada,Vote #Tram #YesToTram,,,
2,12,bo,RT @ada: Vote #Tram #YesToT…,1,,
3,13,cy,nonsense #tram,,1,
4,13,cy,@ada no @Stranger,,,1
5,12,bo,RT @gone: #Bus #Bu…,99,,
6,14,di,RT @cy: nonsense #tram,3,1,
"""


def test_the_graph_by_hand(write):
    graph = build(write(POSTS))
    assert graph.nodes["Tweet"].select("id", "kind", "collected").rows() == [
        *[("1", "post", True), ("2", "retweet", True), ("3", "quote", True), ("4", "reply", True)],
        *[("5", "retweet", True), ("6", "retweet", True), ("99", None, False)],
    ]
    assert edges(graph, "TAGS") == {
        *[("1", "tram"), ("1", "yestotram"), ("2", "tram"), ("2", "yestotram")],
        *[("3", "tram"), ("5", "bus"), ("6", "tram")],
    }
    assert edges(graph, "RETWEETS") == {("2", "1"), ("5", "99"), ("6", "3")}
    assert edges(graph, "QUOTES") == {("3", "1")}
    assert edges(graph, "REPLIES_TO") == {("4", "1")}
    assert edges(graph, "TARGETS") == {
        ("2", "11"),
        ("3", "11"),
        ("4", "11"),
        ("5", "@gone"),
        ("6", "13"),
    }
    assert edges(graph, "MENTIONS") == {("4", "11"), ("4", "@stranger")}
    authors = graph.nodes["User"].filter("author").select("username", "posts")
    assert authors.rows() == [("ada", 1), ("bo", 2), ("cy", 2), ("di", 1)]


def test_inspect_counts_by_hand(write):
    assert vars(Study.inspect(write(POSTS + "7,,,nobody's,,,\n"))) == {
        "format": "posts (CSV)",
        "posts": 6,
        "authors": 4,
        "retweets": 3,
        "replies": 1,
        "quotes": 1,
        "hashtags": 3,
        "tag_uses": 3,
        "tag_uses_via_retweets": 4,
        "embedded_only": 0,
        "profiles": 0,
        "follows": 0,
        "notices": 0,
        "rejected": 1,
    }


def test_a_hashtag_shows_its_commonest_spelling(write):
    graph = build(write("user_id,text\n1,#Tranvía\n2,#Tranvía #TRANVIA\n"))
    assert graph.nodes["Hashtag"].select("name", "display").rows() == [("tranvia", "Tranvía")]
    assert edges(graph, "USED") == {("1", "tranvia", 1), ("2", "tranvia", 1)}


def test_a_handle_joins_its_one_id_and_two_ids_never_merge(write):
    rows = "user_id,username,text\n,Ada,#a\n11,ada,#b\n,bo,#a\n12,bo,#b\n13,bo,#c\n"
    assert edges(build(write(rows)), "USED") == {
        *[("11", "a", 1), ("11", "b", 1)],
        *[("@bo", "a", 1), ("12", "b", 1), ("13", "c", 1)],
    }


def test_a_renamed_account_has_its_latest_handle_and_answers_to_both(write):
    rows = "id,user_id,username,created_at,text\n"
    rows += "1,1,new,2022-01-01,a\n2,1,old,2020-01-01,b\n3,2,,,@old\n"
    graph = build(write(rows))
    assert graph.nodes["User"]["username"].to_list() == ["new", None]
    assert edges(graph, "MENTIONS") == {("3", "1")}


def test_follows_name_accounts_by_id_or_by_handle(write):
    posts = write("user_id,username,text\nu1,,a\n12,Bo,b\n,cy,c\n")
    follows = write("follower,followee\nu1,bo\n12,@Cy\n@bo,cy\n", "follows.csv")
    assert {edge[:2] for edge in edges(build(posts, follows), "FOLLOWS")} == {
        ("u1", "12"),
        ("12", "@cy"),
    }


def test_overlapping_files_pool_what_they_know(write):
    cut = write("id,user_id,text,lang\n1,11,A long post that was cut,en\n")
    whole = write("id,username,text\n1,ada,A long post that was cut short #Tram\n", "whole.csv")
    graph = build(cut, whole)
    assert graph.nodes["Tweet"].select("text", "lang").rows() == [
        ("A long post that was cut short #Tram", "en")
    ]
    assert edges(graph, "USED") == {("11", "tram", 1)}


@pytest.mark.parametrize("column", ["user_id", "username"])
def test_row_numbers_as_ids_never_merge_different_posts(write, column):
    files = [write(f"id,{column},text\n1,{name},by {name}\n", f"{name}.csv") for name in ("a", "b")]
    with pytest.raises(InputError, match="Different posts have the same id, such as '1'"):
        build(*files)
    assert build(*files, columns={"id": ""}).nodes["Tweet"].height == 2
