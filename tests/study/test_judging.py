"""shares, sample, explain and seeds, on one study that these tests leave as they found it."""

import json
import math

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import stancegraph

from stancegraph import InputError, Study, StudyError
from stancegraph.gnn.settings import TrainingSettings
from stancegraph.synthetic import generate

QUICK = TrainingSettings(embedding_size=16, social=False)
FORMULA = "=cmd|' /C calc'!A0"


@pytest.fixture(scope="module")
def made():
    return generate(users=500, posts=9000, hashtags=300)


@pytest.fixture(scope="module")
def judged(tmp_path_factory, made, module_server):
    folder = tmp_path_factory.mktemp("judged")
    files = made.write(folder)
    truth = made.truth.to_pandas().query("topic == 'tram'").reset_index()
    profiles = pd.DataFrame(
        {
            "user_id": truth.user_id,
            "bio": np.where(
                truth.index % 2, FORMULA, np.where(truth.side == "yes", "🚋 rider", "driver")
            ),
            "followers_count": truth.index,
            "Ward": np.array(["North", "north", "South", None, "North"])[truth.index % 5],
        }
    )
    profiles.to_csv(folder / "profiles.csv", index=False)
    with Study(folder / "study", module_server.address.uri) as study:
        study.run(
            [files["posts"], files["follows"], folder / "profiles.csv"],
            files["seeds"],
            settings=QUICK,
        )
        yield study


@pytest.fixture
def users(judged, made):
    return judged.export_users().merge(made.truth.to_pandas()).query("topic == 'tram'")


def coded_sheet(judged, users, **choices):
    sheet = judged.sample(topic="tram", **choices)
    return sheet.assign(side=sheet.user_id.map(users.set_index("user_id").side))


def test_shares_are_mean_probabilities_and_hold_the_truth(judged, users, tmp_path):
    rows = judged.shares(tmp_path / "shares.csv", topic="TRAM").shares
    for row, members in zip(rows, [users, users[~users.silent], users[users.silent]], strict=True):
        assert row.shares["yes"] == pytest.approx(members[members.evidence > 0].p_yes.mean())
        low, high = row.intervals["yes"]
        assert low < (members.side == "yes").mean() < high < low + 0.45
    table = pd.read_csv(tmp_path / "shares.csv")
    assert table.query("side == 'yes'").share.tolist() == pytest.approx(
        [row.shares["yes"] for row in rows]
    )
    with pytest.raises(InputError, match="There are: stadium, tram"):
        judged.shares(topic="buses")


def test_shares_by_a_column_or_month(judged, users, made):
    def by(column):
        return {
            row.by: row
            for row in judged.shares(topic="tram", by=column).shares
            if row.group == "all"
        }

    assert {name: row.with_evidence for name, row in by("ward").items()} == {
        "North": 300,
        "South": 100,
        "(none)": 100,
    }
    assert list(by("Followers Count")) == ["0 to 124", "125 to 249", "250 to 374", "375 to 499"]
    posts = made.posts.to_pandas()
    march = users[users.user_id.isin(posts[posts.created_at.str.startswith("2026-03")].user_id)]
    assert by("month")["2026-03"].shares["yes"] == pytest.approx(march.p_yes.mean())
    assert "not who changed their mind" in judged.shares(by="month").notes[-1]
    with pytest.raises(InputError, match=r"There are month, followers_count, .*ward"):
        by("age")


def test_a_sheet_is_random_blind_and_safe_in_a_spreadsheet(judged, tmp_path):
    sheet = judged.sample(tmp_path / "sheet.xlsx", size=40, topic="tram")
    assert list(sheet) == ["user_id", "username", "topic", "side", "bio", "posts"]
    assert sheet.side.isna().all()
    assert sheet.posts.str.startswith("• ").all()
    assert sheet.head(10).equals(judged.sample(size=10, topic="tram"))
    assert len(set(sheet.user_id) & set(judged.sample(size=40, seed=1).user_id)) < 15
    workbook = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    cells = [cell for row in workbook.active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert FORMULA in [cell.value for cell in cells]
    assert [cell.value for (cell,) in workbook["answers"]] == ["no", "yes", "can't tell"]
    with pytest.raises(InputError, match="may hold someone's work"):
        judged.sample(tmp_path / "sheet.xlsx")


def test_a_coded_workbook_corrects_the_shares(judged, users, tmp_path):
    judged.sample(path := tmp_path / "sheet.xlsx", size=150, topic="tram")
    workbook, side_of = openpyxl.load_workbook(path), users.set_index("user_id").side
    for number, row in enumerate(list(workbook.active)[1:121]):
        row[3].value = "Can’t tell" if number % 10 == 0 else side_of[row[0].value].title()
    workbook.save(path)
    everyone = judged.shares(topic="tram", coded=path).shares[0].corrected
    assert (everyone.coded, everyone.cannot_tell) == (120, pytest.approx(0.1))
    low, high = everyone.intervals["yes"]
    assert low < (users.side == "yes").mean() < high < low + 0.15


def test_coding_overrules_the_predictions(judged, users):
    sheet = coded_sheet(judged, users).assign(side="no")
    assert judged.shares(coded=sheet, topic="tram").shares[0].corrected.shares["no"] == 1


def test_two_coders(judged, users):
    first = coded_sheet(judged, users, size=50)
    second = first.assign(side=first.side.where(first.index >= 5, "can't tell"))
    (found,) = judged.shares(coded=[first, second]).agreement
    assert (found.topic, found.accounts, found.agreement) == ("tram", 50, 0.9)
    assert 0.7 < found.kappa < 0.9


def test_a_sample_of_the_silent_speaks_only_for_them(judged, users):
    sheet = coded_sheet(judged, users, group="silent", size=60, seed=5)
    rows = judged.shares(coded=sheet, topic="tram").shares
    assert [row.corrected is not None for row in rows] == [False, False, True]


def test_what_is_no_random_sample_corrects_nothing(judged, users):
    sheet = coded_sheet(judged, users)
    for labels, message in [
        (sheet[sheet.side == "yes"], "not a random sample"),
        (users[["user_id", "topic", "side"]].head(100), "not a random sample"),
        (sheet.assign(side="yse"), "coded 'yse'"),
        (sheet.assign(side=None), "No author's side is filled in"),
    ]:
        with pytest.raises(InputError, match=message):
            judged.shares(coded=labels)


def test_an_explanation_adds_up_to_the_stored_odds(judged, users):
    kinds = set()
    for user in [*users.head(12).itertuples(), *users[~users.silent].head(3).itertuples()]:
        (found,) = judged.explain("@" + user.username.upper(), topic="tram")
        assert (found.stance, found.probabilities["yes"]) == (user.stance, user.p_yes)
        odds = found.probabilities[found.side] / found.probabilities[found.rival]
        assert sum(reason.log_odds for reason in found.reasons) == pytest.approx(
            math.log(odds), abs=1e-3
        )
        kinds |= {(reason.kind, (reason.name or " ")[0]) for reason in found.reasons}
    assert {("follows", "@"), ("hashtags", "#"), ("seeds", "#"), ("bios", "🚋")} <= kinds
    assert len(judged.explain(int(users.user_id.iloc[0]))) == 2
    with pytest.raises(InputError, match="no account with the id or handle"):
        judged.explain("' OR true //")


def test_lost_details_are_made_again(judged, users):
    for path in (judged.folder / "model").glob("stance-*"):
        path.unlink()
    with pytest.raises(StudyError, match="stancegraph stance"):
        judged.explain(users.username.iloc[0])
    next((judged.folder / "model").glob("cache-traces-*")).write_bytes(b"cut off")
    with Study(judged.folder) as reopened:
        reopened.stance()
    assert judged.export_users().query("topic == 'tram'").p_yes.tolist() == users.p_yes.tolist()
    assert judged.explain(users.username.iloc[0])


def test_missing_and_contradictory_seeds_are_named(judged, tmp_path):
    few = {"yes": ["YesToTram", "TramNow"], "no": ["NoToTram", "StopTheTram"]}
    found = judged.suggest_seeds(few, tmp_path / "more.csv", examples=3)
    assert [(one.hashtag, one.side) for one in found] == [
        ("FixRoadsFirst", "no"),
        ("BuildTheLine", "yes"),
    ]
    assert [sum(f"#{one.hashtag}" in text for text in one.examples) for one in found] == [3, 3]
    (review,) = judged.check_seeds(tmp_path / "more.csv")
    assert review.by_side == {one.side: one.accounts for one in found}

    (review,) = judged.check_seeds(few)
    assert {one.hashtag for one in review.unlisted} == {one.hashtag.lower() for one in found}
    assert review.active + review.less_than_silent == judged.check_seeds(topic="tram")[0].active
    (review,) = judged.check_seeds(
        {
            "yes": ["YesToTram", "TramNow"],
            "no": ["NoToTram", "StopTheTram", "FixRoadsFirst", "BuildTheLine"],
        }
    )
    assert [seed.hashtag for seed in review.seeds if seed.verdict == "contradictory"] == [
        "buildtheline"
    ]


def test_the_command_line_prints_each(judged, users, tmp_path):
    sheet, second = tmp_path / "sheet.csv", tmp_path / "second.csv"

    def printed(*arguments):
        done = stancegraph(*arguments, "--study", judged.folder)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "shares --coded" in printed("sample", "-o", sheet, "--topic", "tram", "-n", 60)
    coded_sheet(judged, users, size=60).to_csv(second, sep=";")
    assert "Cohen's κ is 1.00" in printed(
        "shares", "--coded", second, "--coded", second, "--by", "ward"
    )
    assert "multiplies its odds by" in printed("explain", users.username.iloc[0])
    assert "on that side" in printed("seeds", "check")
    assert "divide 1: a" in printed("seeds", "suggest", "--divides")
    assert json.loads(printed("shares", "--compare", "--json"))["runs"][0]["current"]
