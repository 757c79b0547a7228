"""What the default method reads from the graph, and collections that lack parts of it."""

import pandas as pd
import pytest

from stancegraph import InputError
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.graph import traces as trace_reader
from stancegraph.graph.reader import Reader, posts_on_topic

QUICK = TrainingSettings(embedding_size=16, social=False)
TRAM = {"yes": ["YesToTram", "TramNow", "BuildTheLine"], "no": ["NoToTram", "StopTheTram"]}
POSTS = """id,user_id,username,text,retweeted_id,replied_to_id,lang
1,a,ada,The trams are running #Yes @bo https://news.example/x,,,en
2,b,bo,RT @ada: The trams are running #Yes @bo https://news.example/x,1,,en
3,c,cy,RT @ada: The trams are running #Yes @bo https://news.example/x,1,,en
4,c,cy,a tram\x1f\x1e#split 🚋🚋,,1,en
5,b,bo,🚋,,,en
"""


def features(study, hidden=()):
    workspace = study._workspace
    usage = workspace.usage(workspace.history().population)
    found = Reader(workspace.database(), usage, hidden).traces()
    posts_by, keys = found.posts_by(usage.users.height), usage.users["key"].str.tail(1)
    by_user = {
        name: (channel.names, posts_by @ channel.uses) for name, channel in found.of_posts.items()
    }
    by_user |= {name: (channel.names, channel.uses) for name, channel in found.of_users.items()}
    return {
        name: {
            f"{keys[int(row)]} {names[int(column)]}"
            for row, column in zip(*uses.nonzero(), strict=True)
        }
        for name, (names, uses) in by_user.items()
    }


def test_every_channel_is_read_and_heeds_hold_outs_and_filters(study, write, monkeypatch):
    monkeypatch.setattr(trace_reader, "BATCH_POSTS", 2)
    profiles = write("user_id,bio\na,Proud #Yes voter\nb,#yes and voters\n", "profiles.csv")
    study.load([write(POSTS), profiles, write("follower,followee\na,z\n", "follows.csv")])
    found = features(study)
    assert found["hashtags"] == {"a yes", "b yes", "c yes", "c split"}
    assert found["retweets"] == {"b twitter:a", "c twitter:a"}
    assert found["replies"] == {"c twitter:a"}
    assert found["mentions"] == {"a twitter:b", "c twitter:b"}
    assert found["sites"] == {"a news.example", "b news.example", "c news.example"}
    assert found["words"] >= {"a trams", "c trams", "c 🚋"}
    assert not [name for name in found["words"] if name[2:] in ("the", "rt", "tram", "#yes")]
    assert {name[0] for name in found["copies"]} == {"a", "c"}
    assert found["follows"] == {"a twitter@z"}
    assert found["bios"] == {"a #yes", "b #yes", "a voters", "b voters"}

    database = study._workspace.database()
    hidden = posts_on_topic(database, pd.Series(["twitter:a"]), ["yes"])
    assert {name for name, uses in features(study, hidden).items() if uses} == {"follows", "bios"}
    study.filter(retweets=False)
    assert features(study)["retweets"] == set()


def test_known_accounts_alone_place_a_collection_without_hashtags(
    study, town, write, warnings_given
):
    posts = pd.read_csv(town["posts"], dtype=str)
    truth = pd.read_csv(town["truth"], dtype=str).query("topic == 'tram'")
    bare = write(posts.assign(text=posts.text.str.replace("#", "")).to_csv(index=False))
    known = pd.concat(
        [truth.head(70), pd.DataFrame({"user_id": ["404"], "topic": "tram", "side": "no"})]
    )
    outcome = study.run([bare, town["follows"]], known)
    assert outcome.training.edges == 0
    assert "1 of the" in warnings_given[0]
    users = study.export_users().merge(truth)
    is_known = users.user_id.isin(known.user_id)
    assert (users.stance == users.side)[is_known].all()
    assert ((users.p_yes > 0.5) == (users.side == "yes"))[~is_known].mean() > 0.75
    assert [reason.kind for reason in study.explain(known.user_id.iloc[0])[0].reasons] == ["known"]
    assert known.user_id.iloc[0] not in outcome.report.read_text("utf-8")
    with pytest.raises(InputError, match="takes only hashtags"):
        study.stance(method="affinity")


def test_an_account_that_is_only_followed_can_be_a_seed(study, town, write):
    truth = pd.read_csv(town["truth"], dtype=str).query("topic == 'tram'")
    follows = truth.assign(followee=truth.side + "_campaign").rename(
        columns={"user_id": "follower"}
    )
    study.run(
        [town["posts"], write(follows[["follower", "followee"]].to_csv(index=False))],
        {side: [*seeds, f"@{side}_campaign"] for side, seeds in TRAM.items()},
        settings=QUICK,
    )
    users = study.export_users().assign(topic="tram").merge(truth)
    assert len(users) == 200
    assert ((users.p_yes > 0.5) == (users.side == "yes")).mean() > 0.9


def test_earlier_runs_are_compared(study, town):
    study.run(town["posts"], TRAM, settings=QUICK)
    study.stance(TRAM | {"no": "NoToTram"})
    study.stance(TRAM, method="affinity")
    first = study.stance(TRAM).shares
    study.filter(min_posts=3)
    study.train(QUICK)
    study.stance()
    found = study.shares(compare=True)
    assert [(run.method, len(run.seeds["no"]), run.filters, run.current) for run in found.runs] == [
        ("spread", 1, [], False),
        ("affinity", 2, [], False),
        ("spread", 2, [], False),
        ("spread", 2, ["3 or more posts"], True),
    ]
    assert [row.shares for row in found.shares[6:9]] == [row.shares for row in first]
