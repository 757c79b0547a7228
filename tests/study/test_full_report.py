"""A study in which everything has been computed: its report, in a browser too, and its package."""

import io
import json
import shlex
import zipfile
from itertools import product
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import tiny_model
from click.testing import CliRunner
from PIL import Image

from stancegraph import InputError, Study
from stancegraph.cli import main
from stancegraph.core.texts import TextSettings
from stancegraph.core.trees import TreeSettings
from stancegraph.graph import schema
from stancegraph.synthetic import generate

YES, NO = '</svg><script>alert("$x^$")</script>', "=1+1 שלום {{7*7}}"
TAG = "</text><img/src=x/onerror=alert`1`>"
KEYWORDS = {"tram": "tram, line, rails, council", "stadium": "stadium, meadow, heron*, goals"}
CHARTS = "shares time retweets themes interests tone plane hashtags seeds effort".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def full(tmp_path_factory, module_server):
    folder, made = tmp_path_factory.mktemp("full"), generate(users=500, posts=18_000, hashtags=150)
    files = made.write(folder)
    made.seeds.with_columns(pl.col("side").replace({"yes": YES, "no": NO})).write_csv(
        files["seeds"]
    )
    people = made.posts["user_id"].unique().sort()
    extra = [*product(people[:200], [TAG]), *product(people[:1], ["OneSpammer"] * 400)]
    pd.DataFrame(extra, columns=["user_id", "hashtags"]).to_csv(folder / "more.csv", index=False)
    texts = made.posts["text"].head(1500).to_pandas()
    moods = pd.DataFrame(
        {"text": texts, "label": np.where(texts.str.contains("Honestly"), "negative", "positive")}
    )
    tiny = TextSettings(tiny_model.save(folder / "tiny", made.posts["text"]), epochs=12)
    with Study(folder / "study", module_server.address.uri) as study:
        study.load([files["posts"], folder / "more.csv"])
        study.text_stance(files["seeds"], KEYWORDS, settings=tiny, device="cpu")
        study.train()
        study.stance(files["seeds"])
        for affect in ("sentiment", "emotion"):
            study.text_affect(affect, moods, settings=tiny, device="cpu")
        study.text_evaluate()
        study.cross_topic()
        study.tree(TreeSettings(weighting="correlation"))
        study.emotions()
        study.evaluate(folds=1)
        study.page = study.report(figures=folder / "figures")
        study.data = lambda name: pd.read_csv(folder / "figures" / f"{name}.csv")
        study.made = made
        yield study


@pytest.fixture(scope="module")
def authors(full):
    users = full.export_users().query("topic == 'stadium'").set_index("user_id")
    return users.assign(group=np.where(users.silent, "silent", "active"))


@pytest.fixture(scope="module")
def uses(full):
    return full.query(
        "MATCH (u:User {author: true})-[used:USED]->(tag) "
        "RETURN u.id AS user_id, '#' + tag.display AS hashtag, used.count AS count"
    )


@pytest.fixture
def tab(chromium, full):
    context = chromium.new_context(offline=True)
    page = context.new_page()
    page.trouble = []
    for event in ("dialog", "pageerror", "console", "requestfailed"):
        page.on(event, lambda what: page.trouble.append(what))
    page.goto(full.page.as_uri())
    yield page
    context.close()
    assert not page.trouble


def test_every_figure_is_saved_in_four_forms(full):
    folder = full.folder.parent / "figures"
    names = [f"{topic}-{chart}" for topic, chart in product(("stadium", "tram"), CHARTS)]
    for name in [*names, "activity", "topics-1", "tree", "emotions"]:
        assert ElementTree.parse(folder / f"{name}.svg").getroot().tag.endswith("svg")
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert Image.open(folder / f"{name}.png").width == 2400
        assert len(full.data(name))
    assert f"'{NO}" in set(full.data("tram-shares").side)


def test_the_page_has_the_answer_first_and_citations_last(tab):
    text = tab.inner_text("main")
    order = ["The accounts divide", "not a poll", "Topic: stadium", "Evaluation", "Methods"]
    assert [text.index(part) for part in order] == sorted(map(text.index, order))
    assert all(f"({authors}, 202" in text for authors in ("Zhang et al.", "Mandviwalla et al."))
    assert "In a test on" in text
    assert all(hostile in text for hostile in (YES, NO))
    assert TAG in tab.text_content("[data-name=tree] svg")
    assert (tab.locator("script").count(), tab.locator("img").count()) == (1, 0)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_nothing_that_is_passed_on_holds_an_account_a_text_or_a_rare_hashtag(full, uses, tmp_path):
    with zipfile.ZipFile(full.export_replication(tmp_path / "all.zip")) as package:
        names = set(package.namelist()) - {"post_ids.csv"}
        everything = "\n".join(package.read(name).decode() for name in names).lower()
    words = set(pl.Series([everything]).str.extract_all(r"#?[\w.]*\w")[0])
    accounts = uses.groupby("hashtag").size()
    assert "#OneSpammer" in accounts[accounts < 5]
    assert "OneSpammer" in [
        branch.hashtag for branch in full.tree(TreeSettings(weighting="correlation")).branches
    ]
    private = [*accounts[accounts < 5].index, *full.made.posts["username"], *uses.user_id]
    assert not words & {name.lower() for name in private}
    assert not [text for text in full.made.posts["text"][:500] if text.lower() in everything]
    assert str(full.folder.parent).lower() not in everything


def test_a_figure_saves_from_the_page(tab, full):
    figure = tab.locator("[data-name=tram-shares]")

    def saved(kind):
        with tab.expect_download() as started:
            figure.get_by_role("button", name=kind).click()
        assert started.value.suggested_filename == f"tram-shares.{kind.lower()}"
        return io.BytesIO(started.value.path().read_bytes())

    assert pd.read_csv(saved("CSV")).equals(full.data("tram-shares"))
    assert "All (500)" in "".join(ElementTree.parse(saved("SVG")).getroot().itertext())
    picture = Image.open(saved("PNG")).convert("RGB")
    assert picture.width == 2400
    assert (0, 0x72, 0xB2) in {shade for _, shade in picture.getcolors(1 << 20)}
    tab.evaluate("() => { window.print = () => {} }")
    figure.get_by_role("button", name="PDF").click()
    pdf = tab.pdf(prefer_css_page_size=True)
    assert b"/MediaBox [0 0 576 " in pdf
    assert b"/Count 1\n" in pdf
    assert figure.locator("svg").count() == 1


def test_the_tree_is_searched_and_zoomed(tab, full):
    tree = tab.locator("[data-name=tree]")
    branch = full.data("tree").dropna().iloc[-1]

    def width():
        return float(tree.locator("svg").get_attribute("viewBox").split()[2])

    whole = width()
    tree.get_by_role("searchbox").fill(branch.hashtag.upper())
    assert f"{branch.hashtag}: {branch.users} users" in tree.locator(".explorer p").inner_text()
    assert f"under {branch.parent}" in tree.locator(".explorer p").inner_text()
    assert branch.hashtag in [text.strip() for text in tree.locator(".found").all_text_contents()]
    assert width() < whole
    tree.get_by_role("button", name="Whole tree").click()
    tree.get_by_role("button", name="Zoom in").click()
    assert width() == whole / 2


def test_the_timeline_and_concentration_are_those_of_the_posts(full, authors):
    posts = full.export_posts()
    week = posts.created_at.dt.tz_localize(None).dt.to_period("W").dt.start_time
    posting = posts.assign(week=week)[["week", "user_id"]].dropna().drop_duplicates()
    expected = (
        posting.join(authors.query("evidence > 0"), on="user_id").groupby("week").p_build.sum()
    )
    drawn = full.data("stadium-time").query("side == 'build'").set_index("period_from").accounts
    assert len(drawn) > 20
    assert np.allclose(drawn, expected[pd.to_datetime(drawn.index)], rtol=1e-4)
    busiest = posts.user_id.value_counts()
    quarter = full.data("activity").set_index("accounts").posts[0.25]
    assert quarter == pytest.approx(busiest[:125].sum() / len(posts), rel=1e-4)


def test_the_seeds_and_interests_are_those_of_the_authors(full, authors, uses):
    used = uses.join(authors, on="user_id")
    seeds, reached = full.data("stadium-seeds"), set()
    for seed in seeds.itertuples():
        own = used[used.hashtag == seed.hashtag]
        reached |= set(own.user_id)
        assert seed.purity == pytest.approx(own[f"p_{seed.side}"].mean(), rel=1e-4)
        assert seed.coverage == pytest.approx(len(reached) / (~authors.silent).sum(), rel=1e-4)
    top = full.data("stadium-interests").query("side == 'build' and group == 'silent'")
    camp = used.query("stance == 'build' and group == 'silent'")
    assert list(top.accounts) == list(camp.hashtag.value_counts()[top.hashtag])
    mean = (
        full.export_embeddings()
        .set_index("user_id")
        .loc[:, "e0":]
        .reindex(authors.query("stance == 'build' and silent").index)
        .fillna(0)
        .mean()
    )
    affinities = full.export_embeddings(of="hashtags").set_index("hashtag") @ mean
    assert np.allclose(top.affinity, affinities[top.hashtag.str[1:]], atol=1e-3)
    assert top.affinity.is_monotonic_decreasing


def test_the_tone_is_the_papers(full, authors):
    seeds = full.made.seeds.filter(topic="stadium").to_pandas().set_index("hashtag").side
    posts = full.export_posts().assign(hashtag=lambda posts: posts.hashtags.str.split())
    posts["tone"] = posts.sentiment_positive - posts.sentiment_negative
    tagged = posts.explode("hashtag").query("hashtag in @seeds.index")
    tones = tagged.groupby("hashtag").tone.mean() - tagged.drop_duplicates("id").tone.mean()
    camp = authors.query("stance == 'build' and silent").index
    users = full.export_embeddings().set_index("user_id").loc[:, "e0":]
    affinities = (
        users[users.index.isin(camp)]
        @ full.export_embeddings(of="hashtags").set_index("hashtag").loc[seeds.index].T
    )
    scaled = affinities.sub(affinities.min(axis=1), axis=0).div(
        np.ptp(affinities.values, axis=1), axis=0
    )
    own = seeds.index[seeds == "keep_park"]
    drawn = full.data("stadium-tone").set_index(["hashtags_of", "side", "group"]).tone
    assert drawn["keep_park", "build", "silent"] == pytest.approx(
        np.average(tones[own], weights=scaled[own].mean()), abs=1e-4
    )


def test_the_communities_hold_more_retweets_than_chance_would(full):
    nodes = full.data("tram-retweets").drop_duplicates("community")
    pairs = nodes.filter(like="pairs_to").fillna(0).to_numpy()
    network = full.export_network().to_networkx().to_undirected()
    best = nx.community.modularity(
        network, nx.community.louvain_communities(network, None, seed=0), None
    )
    ends = (pairs.sum(axis=0) + pairs.sum(axis=1)) / (2 * pairs.sum())
    assert np.trace(pairs) / pairs.sum() - (ends**2).sum() > 0.85 * best


def test_the_schema_reference_has_all_that_is_stored(full):
    full.similar()
    stored = full.query(
        "MATCH (n) UNWIND keys(n) AS name RETURN DISTINCT "
        "[label IN labels(n) WHERE NOT label STARTS WITH 'Stance_'][0] AS label, name"
    )
    for label, names in stored.groupby("label").name:
        listed = pd.Series([one.name for one in schema.NODES[label]])
        assert not list(
            names[~names.str.fullmatch("|".join(listed.str.replace(r"<\w+>", ".+", regex=True)))]
        )
    for link in full.query(
        "MATCH (a)-[r]->(b) RETURN DISTINCT type(r) AS kind, labels(a) AS a, labels(b) AS b, "
        "keys(r) AS names"
    ).itertuples():
        listed = schema.RELATIONSHIPS[link.kind]
        assert (listed.start in link.a, listed.end in link.b, list(listed.properties)) == (
            True,
            True,
            link.names,
        )


def test_the_packages_commands_are_valid(full, tmp_path):
    with zipfile.ZipFile(full.export_replication(tmp_path / "all.zip")) as package:
        commands = [
            shlex.split(line)[1:] for line in package.read("rerun.sh").decode().splitlines()[2:]
        ]
        assert len(pd.read_csv(package.open("post_ids.csv"))) == 18_000
        assert json.loads(package.read("runs.json"))[0]["versions"]["neo4j"]
        assert "torch==" in package.read("requirements.txt").decode()
    assert {words[0] for words in commands} >= {"load", "text", "tree", "emotions", "cross-topic"}
    for words in commands:
        failed = CliRunner().invoke(main, [*words, "--study", str(tmp_path / "absent")])
        assert (failed.exit_code, "no " in failed.stderr) == (1, True), words


def test_the_users_themes_replace_the_communities_and_are_remembered(full, authors, uses, write):
    top = (
        uses.groupby("hashtag")
        .size()
        .drop("#" + full.made.seeds["hashtag"].to_pandas())
        .nlargest(3)
        .index
    )
    with pytest.raises(InputError, match="needs hashtag and theme"):
        full.report(themes=write("hashtag,side\na,b\n"))
    table = write(
        f"My themes\n\nHashtag;Topic\n{top[1].upper()};Sport\n{top[2][1:]};sport\n{top[0]};\n"
    )
    full.report(themes=table)
    with zipfile.ZipFile(full.export_replication(table.with_suffix(".zip"))) as package:
        drawn = pd.read_csv(package.open("tables/stadium-themes.csv")).set_index("group")
    silent = uses.join(authors, on="user_id").query("silent")
    assert drawn.theme.nunique() == 1
    assert drawn.part_of_uses["silent"] == pytest.approx(
        silent.query("hashtag in @top[1:]")["count"].sum() / silent["count"].sum(), rel=1e-4
    )


def test_what_new_seeds_or_a_new_tree_outdate_is_left_out(full, warnings_given):
    full.stance(full.made.seeds.filter(topic="stadium").slice(1).to_pandas())
    full.tree(TreeSettings(top=20))
    text = full.report().read_text("utf-8")
    assert "outdated results of: emotions, evaluate." in text
    assert "Annotation effort" not in text
    assert "Emotions, and" not in text
    assert "The report leaves out outdated results. Run `stancegraph evaluate`." in warnings_given
