"""Named queries, Browser, Bloom, exports and dumps, on one study."""

import json
import re
import shlex
import shutil
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support import snapshot

from stancegraph import InputError, Study, StudyError
from stancegraph.cli import main
from stancegraph.core import spool
from stancegraph.graph.objects import Hashtag, User

LONG_ID = "1234567890123456789"
MORE = f'id,user_id,username,text\n77,{LONG_ID},Zoë,"=HYPERLINK(""x"") \x0b<b> #NoToTram"\n'


@pytest.fixture(scope="module")
def explored(tmp_path_factory, town):
    folder = tmp_path_factory.mktemp("explored")
    (folder / "more.csv").write_text(MORE, "utf-8")
    with Study(folder / "study") as study:
        study.load([town["posts"], town["follows"], folder / "more.csv"])
        study.train()
        study.stance(town["seeds"])
        study.tree()
        study.users = study.export_users().query("topic == 'tram'").set_index("user_id")
        study.posts = pd.read_csv(town["posts"], dtype=str)
        study.retweets = study.posts.dropna(subset="retweeted_user_id").query(
            "user_id != retweeted_user_id"
        )
        yield study


def call(study, *words):
    done = CliRunner().invoke(main, [*map(str, words), "--study", str(study.folder)])
    assert done.exit_code == 0, done.output
    return done.stdout


def test_every_named_query_runs_by_name_and_as_pasted(explored):
    given = {
        "topic": "TRAM",
        "side": "Yes",
        "user": f"@{explored.posts.username[0].upper()}",
        "hashtag": "#yestotram",
        "limit": 3,
    }
    for named in Study.named_queries():
        values = {name: given[name] for name in named.takes}
        rows = explored.query_rows(named.name, values).rows
        assert 0 < len(rows) <= 12, named.name
        parameters, cypher = (
            explored.query_text(named.name, values).removeprefix(":params").split(";\n", 1)
        )
        pasted = explored.query_rows(f"RETURN {parameters} AS p").rows[0]["p"]
        assert explored.query_rows(cypher, pasted).rows == rows
        assert named.name in call(explored, "query")
    assert json.loads(call(explored, "query", "sides", "--param", "topic=tram", "--json"))
    assert call(explored, "query", "sides", "--param", "topic=tram", "--show").startswith(":params")


def test_named_queries_answer_as_pandas_does(explored):
    def ask(name, **more):
        return explored.query(name, {"topic": "tram", "limit": 1000, **more})

    silent = explored.users.query("silent and stance == 'no'")
    found = ask("silent-supporters", side="no")
    assert set(found.user_id) == set(silent.index)
    assert found.probability.is_monotonic_decreasing
    fans = explored.retweets.join(explored.users.stance, on="user_id").query(
        "stance != 'undecided'"
    )
    counts = fans.groupby(["retweeted_user_id", "stance"]).user_id.nunique()
    assert (
        ask("most-retweeted").set_index(["user_id", "side"]).retweeters.to_dict()
        == counts.to_dict()
    )
    across = counts.unstack().dropna().min(axis=1)
    assert list(across[ask("bridges").user_id]) == sorted(across, reverse=True)

    vectors = explored.export_embeddings().set_index("user_id").loc[:, "e0":]
    vectors = vectors.div(np.linalg.norm(vectors, axis=1), axis=0)
    nearest = (vectors @ vectors.iloc[0]).nlargest(6)[1:]
    like = explored.query("users-like", {"user": vectors.index[0], "limit": 5})
    assert list(like.user_id) == list(nearest.index)
    assert np.allclose(like.cosine, nearest, atol=1e-3)

    tree = nx.DiGraph((one.parent, one.hashtag) for one in explored.tree().branches if one.parent)
    middle = next(name for name in tree if tree.in_degree(name) and tree.out_degree(name))
    branch = explored.query("hashtag-branch", {"hashtag": middle, "limit": 1000})
    assert set(branch.hashtag[branch.depth > 0]) == nx.descendants(tree, middle)
    assert set(branch.hashtag[branch.depth < 0]) == nx.ancestors(tree, middle)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("supporters", {}, "no query named supporters. There are bridges"),
        ("sides", {}, "Say which topic. There are stadium, tram"),
        ("sides", {"side": "yes"}, "takes topic, and no side"),
        ("silent-supporters", {"topic": "tram"}, "needs a side"),
        ("silent-supporters", {"topic": "tram", "side": "'}) DELETE"}, "has the sides no, yes"),
        ("bridges", {"topic": "tram", "limit": "-1"}, "whole number"),
        ("users-like", {"user": "nobody"}, "no account"),
        ("hashtag-branch", {"hashtag": "absent"}, "no hashtag #absent"),
    ],
)
def test_a_wrong_parameter_is_named(explored, name, values, message):
    with pytest.raises(InputError, match=message):
        explored.query(name, values)


@pytest.mark.slow
def test_browser_colours_users_by_stance(explored, chromium, tmp_path):
    page = chromium.new_page()
    explored.db_stop()
    status = explored.db_start()
    try:
        page.goto(status.browser)
        page.get_by_test_id("username").fill(status.user)
        page.get_by_test_id("password").fill(status.password_file.read_text())
        page.get_by_test_id("connect").click()
        page.get_by_test_id("frameCommand").filter(has_text=":style").wait_for()

        def shade(label):
            page.locator("#monaco-main-editor").click()
            page.keyboard.insert_text(f"MATCH (u:{label}) RETURN u LIMIT 1")
            page.keyboard.press("Control+Enter")
            frame = page.get_by_test_id("frame").filter(has_text=f"(u:{label})")
            return frame.locator("circle.b-outline").get_attribute("fill")

        assert shade("Stance_stadium_build") == "#0072b2"
        assert shade("Stance_stadium_keep_park") == "#e69f00"
        grass = explored.export_style(tmp_path / "tram.grass", topic="tram").read_text()
        page.locator("#monaco-main-editor").click()
        page.keyboard.insert_text(f":style {' '.join(grass.split())}")
        page.keyboard.press("Control+Enter")
        assert shade("Stance_tram_yes:Stance_stadium_build") == "#e69f00"
    finally:
        page.close()
        explored.db_stop()


def shape(value, path=""):
    if isinstance(value, dict):
        by_name = path.endswith((".labels", ".relationshipTypes"))
        return {
            place
            for name, item in value.items()
            for place in shape(item, f"{path}.{'*' if by_name else name}")
        }
    if isinstance(value, list):
        return {(path, list), *(place for item in value for place in shape(item, f"{path}[]"))}
    return {(path, type(value))}


def test_the_bloom_perspective_has_the_shape_of_real_ones(explored, real_data, tmp_path):
    ours = shape(json.loads(explored.export_bloom(tmp_path / "p.json", topic="tram").read_text()))
    older, newer = (
        shape(json.loads(path.read_text())) for path in sorted((real_data / "bloom").glob("*.json"))
    )
    assert not ours - older - newer
    always = {path for path, _ in older} & {path for path, _ in newer}
    optional = ("history", "sha", "stats", "relationshipTypes[].properties[]", "hidden")
    assert not [
        path
        for path in always - {path for path, _ in ours}
        if not any(word in path for word in optional)
    ]


def test_every_query_in_the_bloom_perspective_finds_something(explored, tmp_path):
    call(explored, "export", "bloom", "--topic", "tram", "-o", tmp_path / "p.json")
    perspective = json.loads((tmp_path / "p.json").read_text())
    given = {"side": "yes", "account": explored.posts.username[0], "hashtag": "YesToTram"}
    for phrase in perspective["templates"]:
        names = [parameter["name"][1:] for parameter in phrase["params"]]
        assert sorted(re.findall(r"\$(\w+)", phrase["text"])) == names
        assert explored.query_rows(phrase["cypher"], {name: given[name] for name in names}).rows
    for function in ("id", "elementId"):
        nodes = explored.query(f"MATCH (u:User) RETURN {function}(u) AS id LIMIT 30").id.tolist()
        for action in perspective["sceneActions"]:
            assert explored.query_rows(action["cypher"], {"nodes": nodes}).rows
    for category in perspective["categories"][:2]:
        labelled = explored.query(
            "MATCH (u:$($label)) RETURN u.id AS id", {"label": category["labels"][0]}
        )
        assert set(labelled.id) == set(
            explored.users.index[explored.users.stance == category["name"].split()[1]]
        )


def test_ids_and_texts_reach_a_spreadsheet_intact(explored, tmp_path):
    call(explored, "export", "posts", "-o", tmp_path / "posts.xlsx")
    sheet = pd.read_excel(tmp_path / "posts.xlsx", dtype=object, engine="calamine").set_index("id")
    assert sheet.user_id["77"] == LONG_ID
    assert sheet.text["77"].startswith('=HYPERLINK("x")')
    given = explored.posts.set_index("id").fillna("")
    assert (sheet.loc[given.index, given.columns].fillna("") == given).all(axis=None)
    explored.export_posts(tmp_path / "posts.parquet")
    again, first = Study.inspect(tmp_path / "posts.parquet"), explored.load(keep_partial=True)
    assert (again.posts, again.authors, again.hashtags) == (
        first.posts,
        first.authors,
        first.hashtags,
    )


def test_too_many_posts_for_a_sheet_are_refused_unread(explored, tmp_path, monkeypatch):
    monkeypatch.setattr("stancegraph.steps.exports.workbook.EXCEL_ROWS", 3000)
    monkeypatch.delattr("stancegraph.graph.posts.each_batch")
    with pytest.raises(InputError, match="3,001 rows don't fit an Excel sheet"):
        explored.write_posts(tmp_path / "posts.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pseudonymise", [False, True])
def test_posts_written_in_parts_are_the_whole_table(explored, tmp_path, monkeypatch, pseudonymise):
    whole = explored.export_posts(tmp_path / "whole.csv", pseudonymise=pseudonymise)
    order = ["user_id"] * pseudonymise + ["created_at", "id"]
    assert whole.equals(whole.sort_values(order, na_position="first"))
    monkeypatch.setattr(spool, "PART_ROWS", 400)
    monkeypatch.setattr("stancegraph.graph.posts.BATCH_POSTS", 700)
    for ending in ("csv", "parquet", "jsonl"):
        assert explored.write_posts(tmp_path / f"a.{ending}", pseudonymise=pseudonymise) == 3001
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert list(pd.read_parquet(tmp_path / "a.parquet").id) == list(whole.id)
    assert list(pd.read_json(tmp_path / "a.jsonl", lines=True, dtype=False).id) == list(whole.id)


def test_the_hashtags_table_counts_and_divides_their_authors(explored):
    row = explored.export_hashtags().set_index("hashtag").loc["YesToTram"]
    posts = explored.posts[explored.posts.text.str.contains(r"#YesToTram\b")]
    assert (row.accounts, row.uses, row.seed_tram) == (posts.user_id.nunique(), len(posts), "yes")
    assert row.p_tram_yes == pytest.approx(explored.users.p_yes[posts.user_id.unique()].mean())
    assert row.community >= 1


@pytest.mark.parametrize(("ending", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_a_network_opens_with_its_weights_and_stances(explored, tmp_path, ending, read):
    call(explored, "export", "network", "-o", tmp_path / f"net.{ending}")
    graph = nx.relabel_nodes(read(tmp_path / f"net.{ending}"), lambda key: key.split(":")[1])
    expected = explored.retweets.groupby(["user_id", "retweeted_user_id"]).size()
    assert nx.get_edge_attributes(graph, "weight") == expected.to_dict()
    assert nx.get_node_attributes(graph, "stance_tram") == explored.users.stance.to_dict()
    assert graph.nodes[LONG_ID]["label"] == "Zoë"


def test_pseudonyms_agree_between_exports_and_give_nothing_away(explored, tmp_path, monkeypatch):
    words = ["users", "posts", "embeddings", "network", "network --kind hashtags"]
    for number, what in enumerate(words):
        call(explored, "export", *what.split(), "--pseudonymise", "-o", tmp_path / f"{number}.csv")
    call(explored, "export", "network", "--pseudonymise", "-o", tmp_path / "net.gexf")
    written = set(re.findall(r"[\w.]+", "".join(path.read_text() for path in tmp_path.iterdir())))
    assert not written & {*explored.posts.id, *explored.posts.user_id, *explored.posts.username}
    users, posts, vectors, edges, _ = (pd.read_csv(tmp_path / f"{n}.csv") for n in range(5))
    assert (
        set(users.user_id) == set(posts.user_id) >= {*vectors.user_id, *edges.source, *edges.target}
    )
    assert users.user_id.is_monotonic_increasing
    assert "text" not in posts
    assert posts.retweeted_id.isin(posts.id).any()
    monkeypatch.setenv("STANCEGRAPH_PSEUDONYM_KEY", "a key of another study")
    assert not set(explored.export_users(pseudonymise=True).user_id) & set(users.user_id)


def test_pyg_and_py2neo_see_the_same_graph(explored, town):
    data = explored.to_pyg()
    assert data.validate()
    ids = np.array([key.split(":")[1] for key in data["user"].key])
    follows = pd.read_csv(town["follows"], dtype=str)
    assert set(map(tuple, ids[data["follows"].edge_index.T])) == set(map(tuple, follows.values))
    assert np.allclose(data["user"].p_tram, explored.users.loc[ids, ["p_no", "p_yes"]])
    vectors = explored.export_embeddings().set_index("user_id").loc[:, "e0":]
    assert np.allclose(data["user"].x, vectors.reindex(ids).fillna(0))
    (column,) = data["uses"].edge_index[1][ids[data["uses"].edge_index[0]] == LONG_ID]
    assert data["hashtag"].name[column] == "NoToTram"

    repository = explored.to_py2neo()
    zoe = repository.get(User, f"twitter:{LONG_ID}")
    assert (zoe.username, zoe.stance("tram")) == ("Zoë", explored.users.stance[LONG_ID])
    assert [tag.display for tweet in zoe.tweets for tag in tweet.hashtags] == ["NoToTram"]
    assert zoe in repository.get(Hashtag, "nototram").users


@pytest.mark.slow
def test_the_replication_package_gives_the_same_shares_again(
    explored, town, empty_server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile(explored.export_replication("package.zip")) as package:
        package.extractall()
    for source in (town["posts"], town["follows"], explored.folder.parent / "more.csv"):
        shutil.copy(source, tmp_path)
    with Study("again", empty_server.address.uri) as again:
        for command in (tmp_path / "rerun.sh").read_text().splitlines()[2:-1]:
            call(again, *shlex.split(command)[1:], "--neo4j", empty_server.address.uri)
        assert again.shares() == explored.shares()


def test_a_dump_restores_the_whole_graph_into_a_new_study(explored, tmp_path, write):
    call(explored, "db", "dump", "-o", tmp_path / "a b.dump")
    assert (tmp_path / "a b.dump").stat().st_mode & 0o077 == 0
    with pytest.raises(StudyError, match="would replace"):
        explored.db_restore(tmp_path / "a b.dump")
    with Study(tmp_path / "copy") as copy:
        with pytest.raises(InputError, match="Cannot restore"):
            copy.db_restore(write("not a dump", "bad.dump"))
        assert copy.db_restore(tmp_path / "a b.dump")["posts"] == 3001
        assert snapshot(copy) == snapshot(explored)
        assert copy.shares() == explored.shares()
        assert "Who was posting when" in copy.report().read_text("utf-8")
