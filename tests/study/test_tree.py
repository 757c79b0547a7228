"""The hashtag tree, held to NetworkX, and `emotions`."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, load_npz
from support import stancegraph

from stancegraph import InputError, StudyError
from stancegraph.analytics import hashtag_tree
from stancegraph.core.trees import TreeSettings
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import hashtag_network

POSTS = """id,username,text,replied_to_id,quoted_id,retweeted_id,lang
1,ada,#France #the #and #Liberté,,,,en
2,bo,vive la FRANCE and the liberte https://x.example/paris @paris,,,,en
3,cy,no,1,,,en
4,di,yes,,2,,en
5,eli,RT @fay: in par…,,,6,en
6,fay,in Paris,,,,en
7,gus,#Paris #Seine,,,,en
8,hana,no,3,,,en
"""


def interactions(study):
    found = study.export_vectors(kind="baseline")
    rows, columns = found.matrix.nonzero()
    pairs = pd.Series(np.array(found.hashtags)[columns], found.users.username[rows])
    return pairs.groupby(level=0).agg(set).to_dict()


@pytest.mark.parametrize("seed", range(6))
def test_the_projection_forest_and_communities_are_networkxs(server, seed):
    random = np.random.default_rng(seed)
    # Few users make many ties, and the last hashtags form pieces of their own.
    used = random.random((30, 24)) < 0.2
    used[:20, 16:], used[20:, :16], used[:, 23] = False, False, False
    used = np.vstack([used, np.eye(24, dtype=bool)])
    used = csr_array(used[:, np.argsort(-used.sum(axis=0), kind="stable")], dtype=np.float32)
    links = hashtag_network.shared_audiences(server, used)
    both = nx.bipartite.from_biadjacency_matrix(used.T)
    graph = nx.bipartite.weighted_projected_graph(both, range(24))
    assert set(zip(*vars(links).values(), strict=True)) == {
        (min(a, b), max(a, b), n) for a, b, n in graph.edges(data="weight")
    }

    weights = links.users.astype(float)
    ranks = hashtag_tree.ranks(links, weights)
    parents = hashtag_network.parents(server, links, ranks, 24)
    forest = {frozenset(edge) for edge in enumerate(parents.tolist()) if edge[1] >= 0}
    assert sum(graph.edges[tuple(edge)]["weight"] for edge in forest) == nx.maximum_spanning_tree(
        graph
    ).size("weight")
    nx.set_edge_attributes(
        graph, dict(zip(zip(links.first, links.second, strict=True), ranks, strict=True)), "rank"
    )
    assert forest == set(map(frozenset, nx.maximum_spanning_tree(graph, "rank").edges))
    assert np.flatnonzero(parents < 0).tolist() == sorted(map(min, nx.connected_components(graph)))

    groups, again = (hashtag_network.communities(server, links, weights, 24) for _ in range(2))
    assert np.array_equal(groups, again)
    found = nx.community.modularity(graph, [np.flatnonzero(groups == n) for n in set(groups)])
    assert (
        found
        > nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0)) - 0.04
    )


def test_who_interacts_with_what(study, write, tmp_path):
    study.load(write(POSTS))
    found = study.tree(TreeSettings(top=10))
    first, by_word = {"France", "the", "and", "Liberté"}, {"France", "Liberté"}
    assert interactions(study) == {
        "ada": first,
        "cy": first,
        "bo": by_word,
        "di": by_word,
        "eli": {"Paris"},
        "fay": {"Paris"},
        "gus": {"Paris", "Seine"},
    }
    assert [(one.hashtag, one.parent, one.shared, one.community) for one in found.branches] == [
        ("France", None, None, 1),
        ("Liberté", "France", 4, 1),
        ("Paris", None, None, 2),
        ("and", "France", 2, 1),
        ("the", "France", 2, 1),
        ("Seine", "Paris", 1, 2),
    ]
    assert not study.tree(TreeSettings(top=10)).changed
    study.export_vectors(tmp_path / "vectors.npz")
    study.export_vectors(tmp_path / "vectors.csv")
    table = pd.read_csv(tmp_path / "vectors.csv").query("username == 'eli'")
    assert dict(zip(table.hashtag, table.value, strict=True)) == pytest.approx(
        {"Paris": 3 / 10**0.5, "Seine": 1 / 10**0.5}
    )
    assert load_npz(tmp_path / "vectors.npz").shape == (8, 6)

    study.tree(TreeSettings(top=3, hashtags_only=True))
    assert set(interactions(study)) == {"ada", "cy"}
    stored = study.query("MATCH (a:Hashtag)-[r]->(b) RETURN type(r) AS type, r.users AS users")
    assert sorted(stored.type) == ["CO_USED"] * 3 + ["PARENT_OF"] * 2
    assert set(stored.users) == {2}
    assert len(study.query("MATCH (h:Hashtag) WHERE h.community IS NOT NULL RETURN h.name")) == 3


def test_prunings_weightings_and_the_file_for_gephi(study, town, tmp_path, warnings_given):
    study.run(
        town["posts"], town["seeds"], settings=TrainingSettings(embedding_size=16, social=False)
    )
    trees = {
        (weighting, pruning): study.tree(TreeSettings(top=80, weighting=weighting, pruning=pruning))
        for weighting, pruning in [
            ("users", "none"),
            ("users", "cutoff"),
            ("correlation", "tree"),
            ("users", "tree"),
        ]
    }
    whole, cut, even, papers = trees.values()
    assert (whole.links, papers.links) == (whole.pairs, 79)
    assert 0.05 <= cut.links / cut.pairs < 0.1
    hubs = [pd.DataFrame(tree.branches).parent.value_counts().max() for tree in (even, papers)]
    assert hubs[0] < hubs[1] / 2
    stored = study.query(
        "MATCH (a)-[r:PARENT_OF]->(b) RETURN b.display, a.display, r.users, b.community"
    )
    assert set(map(tuple, stored.values)) == {
        (one.hashtag, one.parent, one.shared, one.community) for one in papers.branches[1:]
    }

    study.tree(TreeSettings(top=80), tmp_path / "tree.gexf")
    graph = nx.read_gexf(tmp_path / "tree.gexf")
    assert nx.is_tree(graph)
    assert {"users", "community", "viz", "stance_tram", "p_tram_yes"} <= set(graph.nodes["0"])
    assert "└ #" in stancegraph("tree", "--top", 80, "--study", study.folder).stdout
    study.filter(min_posts=3)
    study.query("RETURN 1")
    assert "The hashtag tree is not current. Run `stancegraph tree`." in warnings_given


def test_emotions_from_the_users_columns_and_any_target(study, town, write):
    posts = pd.read_csv(town["posts"], dtype=str)
    is_football = posts.text.str.contains("goals|penalty|youth team")
    posts = posts.assign(
        Joy=np.where(is_football, "0,9", "0,1"),
        anger=np.where(is_football, "0.1", "0.9"),
        mood=np.where(is_football, "Joy", "none"),
    )
    ages = pd.DataFrame({"user_id": posts.user_id.unique(), "bio": "x"}).assign(
        age=lambda rows: rows.index % 60
    )
    study.load([write(posts.to_csv(index=False))], keep=["Joy", "anger", "mood"])
    study.load(write(ages.to_csv(index=False), "profiles.csv"))
    with pytest.raises(StudyError, match="text emotion"):
        study.emotions()

    found = study.emotions(columns=["joy", "anger"])
    expected = (
        (0.1 + 0.8 * is_football)
        .groupby(posts.user_id)
        .agg(["mean", "size"])
        .query("size >= 10")["mean"]
    )
    stored = study.query(
        "MATCH (u:User) WHERE u.emotion_joy IS NOT NULL RETURN u.id AS id, u.emotion_joy AS joy"
    )
    assert stored.set_index("id").joy.to_dict() == pytest.approx(expected.to_dict())
    assert found.users == len(expected)
    assert all(one.validated_baseline_r2 > 0.3 for one in found.regressions)
    assert len(found.improved) == 10

    assert list(study.emotions(columns="mood").means) == ["joy", "none"]
    assert study.query("MATCH (u:User) RETURN count(u.emotion_anger) AS n").n[0] == 0
    (by_age,) = study.emotions(targets="Age", min_posts=1).regressions
    assert (by_age.users, by_age.validated_semantic_r2 < 0.05) == (200, True)
    assert (
        "R² on unseen users"
        in stancegraph("emotions", "--target", "emotion_joy", "--study", study.folder).stdout
    )
    for choices, message in [
        ({"columns": "fear"}, "There are"),
        ({"columns": ["mood", "anger"]}, "no numbers, such as"),
        ({"columns": "anger"}, "must name each post's emotion"),
        ({"targets": "age", "min_posts": 500}, "Only 0 authors"),
    ]:
        with pytest.raises(InputError, match=message):
            study.emotions(**choices)
