import re
from html.parser import HTMLParser

import pandas as pd

from stancegraph.synthetic import generate

HOSTILE = "<script>$x^$</svg>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_offline_and_holds_aggregates_only(study, town, write):
    rare = write("user_id,username,text\n4242424242,lonely_one,#RareSeed #Derby\n")
    seeds = {HOSTILE: ["YesToTram", "RareSeed"], "не надо": "NoToTram", "third": "NewHome"}
    outcome = study.run([town["posts"], rare], seeds)
    page, posts = Page(outcome.report), pd.read_csv(town["posts"], dtype=str)

    assert page.tags.count("svg") == page.tags.count("figure") > 6
    assert page.tags.count("script") == 1
    assert HOSTILE in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert "It leaves out who is missing" in page.text
    assert "#YesToTram" in page.text
    source = outcome.report.read_text("utf-8").lower()
    private = {
        *posts.username,
        *posts.user_id,
        *posts.text,
        "lonely_one",
        "rareseed",
        str(study.folder),
    }
    words = set(re.findall(r"[\w.]+", source))
    assert not [
        text for text in private if (text in words if text.isdigit() else text.lower() in source)
    ]
    for group in outcome.answer.shares:
        low, high = group.intervals["third"]
        assert f"{group.shares['third']:.0%} ({low:.0%}\xa0to\xa0{high:.0%})" in page.text


def test_groups_of_under_five_are_not_shown(study, write):
    posts = "user_id,text\n1,#yes #a\n2,#no #b\n"
    seeds = {"yes": "yes", "no": "no"}
    page = Page(study.run(write(posts), seeds).report)
    assert "svg" not in page.tags
    assert "no figures are shown" in page.text
    page = Page(study.run(write(posts + "".join(f"{n},#a\n" for n in range(3, 9))), seeds).report)
    assert "There is no answer" in page.text
    assert "svg" not in page.tags
    study.stance(method="affinity")
    page = Page(study.report())
    assert "All (8)" in page.text
    assert "Active (" not in page.text
    assert "Silent (" not in page.text


def test_a_contradictory_seed_is_mentioned_beside_the_answer(study, tmp_path):
    files = generate(users=500, posts=9000, hashtags=300).write(tmp_path / "town")
    seeds = {
        "yes": ["YesToTram", "TramNow", "BuildTheLine", "FixRoadsFirst"],
        "no": ["NoToTram", "StopTheTram"],
    }
    outcome = study.run([files["posts"], files["follows"]], seeds)
    assert "seem to be on another side: 1." in Page(outcome.report).text
