import pandas as pd
import pytest

from stancegraph import InputError
from stancegraph.core.seeds import Topic
from stancegraph.graph import properties
from stancegraph.loaders import seeds

SIDES = {"no": ["notram"], "yes": ["sitranvia", "tramnow"]}


@pytest.mark.parametrize(
    "content",
    [
        "hashtag,side\nnotram,no\ntramnow,yes\nsitranvia,yes\nvote,\n",
        "Seeds\n\nSide;Hashtag\n\nyes;#SíTranvía\nYes ;TramNow\nno; #NoTram\nyes;tramnow\nNA;vote",
        'hashtag,side,topic\n"#tramnow #sitranvia",yes,\nnotram,no,main\nvote,,\n',
        "hashtag,side\nnotram,no\nvote\ntramnow,yes\nsitranvia,yes",
    ],
)
def test_seed_files_as_typed(write, content):
    assert seeds.read(write(content)) == [Topic("main", SIDES, ["vote"])]


def test_seeds_from_python():
    frame = pd.DataFrame(
        {"Hashtag": ["#NoTram", "tramnow", "sitranvia", "vote"], "side": ["no", "yes", "yes", None]}
    )
    assert seeds.read(frame) == [Topic("main", SIDES, ["vote"])]
    assert seeds.read({"yes": ["TramNow", "#sitranvia"], "no": "notram"}) == [
        Topic("main", SIDES, [])
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hashtag,side\na,yes\n#A,no\n", "line 3: #a is listed for both yes and no"),
        ("hashtag,side\na,yes\nb,yes\n", "only the side 'yes'"),
        ("hashtag,side\na,yes\n,no\n", "line 3: the hashtag is missing"),
        ("hashtag,side\na,yes\nb,no,extra\n", "line 3: 3 cells instead of 2"),
        ("hashtag,side\n", "no hashtags"),
        ("a,yes\nb,no\n", "needs hashtag, user_id or username, and side"),
    ],
)
def test_a_bad_seed_file_names_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        seeds.read(write(content))


def test_property_names():
    names = properties.names({"Gun laws": ["pro-choice", "sí`}) DELETE n"]})["Gun laws"]
    assert names.stance == "stance_Gun_laws"
    assert [*names.probabilities.values()] == ["p_Gun_laws_pro_choice", "p_Gun_laws_sí_DELETE_n"]


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ({"a": ["b c", "b-c"]}, "would be stored as p_a_b_c"),
        ({"a": ["b_c", "x"], "a_b": ["c", "y"]}, "would be stored as p_a_b_c"),
        ({"a": ["yes", "Undecided"]}, "cannot be named 'undecided'"),
        ({"a": ["yes", "!!"]}, "needs a letter or a digit"),
    ],
)
def test_names_that_are_refused(sides, message):
    with pytest.raises(InputError, match=message):
        properties.names(sides)


@pytest.mark.parametrize(
    "content",
    [
        "hashtag,user_id,username,side\n#NoTram,,,no\n,17,,no\n,,Ada,yes\n,,bo,\n,,cy,Can't tell\n",
        "Seed;Side\n#NoTram;no\n@ADA;yes\n",
        "account,tag,side\n17,notram,no\n@ada,,yes\n",
    ],
)
def test_known_accounts_as_typed(write, content):
    known = {"no": [":17"]} if "17" in content else {}
    expected = Topic("main", {"no": ["notram"], "yes": []}, [], known | {"yes": ["@ada"]})
    assert seeds.read(write(content)) == [expected]


def test_an_account_has_one_side():
    with pytest.raises(InputError, match="@ada is listed for both"):
        seeds.read({"yes": "@ada", "no": "@Ada"})
