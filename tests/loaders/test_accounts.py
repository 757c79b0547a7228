"""Profiles, and lists of who follows whom."""

import json
import os

import pytest
from made_exports import ADA, BO, lines, v1, v2_user
from support import build, edges, read

from stancegraph import InputError


def follows(*paths, **options):
    return {edge[:2] for edge in edges(build(*paths, **options), "FOLLOWS")}


def test_each_field_of_a_profile_is_the_latest_known(write):
    early, late = v1(ADA), v1(ADA._replace(id="2", minute=9))
    late["user"] |= {"followers_count": 0, "location": "", "verified": True}
    for tweets in ([early, late], [late, early]):
        user = build(write(lines(tweets))).nodes["User"].row(0, named=True)
        assert (user["followers_count"], user["location"], user["verified"]) == (
            0,
            "Alderport",
            True,
        )


def test_a_table_of_profiles_beats_posts_and_older_tables_and_keeps_its_columns(write):
    header = "Screen name,Location,Followers,Party,stance_main\n"
    older = write(header + '@ada_quill,Zed,"1,200",Red,x\n', "older.csv")
    newer = write(header + "ADA_QUILL,Bay,NA,Green,\n", "newer.csv")
    os.utime(older, (1.8e9, 1.8e9))
    os.utime(newer, (1.9e9, 1.9e9))
    users = build(newer, older, write(lines([v1(ADA)]))).nodes["User"]
    assert users.select(
        "id", "location", "followers_count", "party", "profile_stance_main"
    ).rows() == [("11", "Bay", 1200, "Green", "x")]


def test_a_table_of_the_users_own_labels_is_read_only_when_asked_for(write):
    path = write("user_id,party\n11,green\n")
    with pytest.raises(InputError, match="--keep"):
        read(path)
    assert build(path, keep=["party"]).nodes["User"]["party"].item() == "green"


def test_posts_under_an_unknown_header_are_not_taken_for_profiles(write):
    with pytest.raises(InputError, match="--column text=NAME"):
        read(write("username,location,Inhalt\nada,Bay,one\nada,Bay,two\n"))


@pytest.mark.parametrize(
    "content",
    [
        "101,102,1.0\n102,103,1.0\n",
        "# Directed graph\n# From To\n101\t102\n102\t103\n",
        "101 102 {}\n102 103 {}\n",
        "Source;Target;Weight\n101;102;1\n102;103;2\n",
    ],
)
def test_an_edge_list_loses_no_edge(write, content):
    assert follows(write(content)) == {("101", "102"), ("102", "103")}


@pytest.mark.parametrize(
    "content", ["10001,0\n10002,1\n", "1001,11,hello there\n1002,12,and you\n"]
)
def test_labels_and_posts_without_a_header_are_not_follows(write, content):
    with pytest.raises(InputError, match="has the columns"):
        read(write(content))


@pytest.mark.parametrize(
    "content",
    [
        "11\n12\n",
        "My followers\n11\n12\n",
        ",,id,\n,,11,\n,,12,\n",
        ",,11,\n,,12,\n",
        lines([{"data": [v2_user(ADA), v2_user(BO)]}]),
    ],
)
def test_a_list_of_accounts_follows_or_is_followed_by_the_one_named(write, content):
    assert follows(write(content), followers_of="@Echo") == {("11", "@echo"), ("12", "@echo")}
    assert follows(write(content), followed_by="7") == {("7", "11"), ("7", "12")}


def test_blueskys_two_lists_point_opposite_ways(write):
    ada, bo = ({"did": f"did:plc:{name}", "handle": "handle.invalid"} for name in ("ada", "bo"))
    pair = ("bluesky:did:plc:bo", "bluesky:did:plc:ada")
    assert follows(write(json.dumps({"subject": ada, "followers": [bo]}))) == {pair}
    assert follows(write(json.dumps({"subject": ada, "follows": [bo]}))) == {pair[::-1]}
