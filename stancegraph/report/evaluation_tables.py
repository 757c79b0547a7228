"""An evaluation as tables with a row per model, for the terminal or for LaTeX."""

import re
from collections import defaultdict
from collections.abc import Iterator

from stancegraph.core.evaluation import Evaluation, Score
from stancegraph.report.blocks import Table

TITLES = {
    "stance": "Active users made silent on {topic}",
    "effort": "Annotation effort on {topic}: accuracy with only the most used seeds",
    "ranking": "Hidden pairs of a user and a hashtag",
    "truth": "Silent accounts that you labelled, on {topic}",
    "calibration": "The probabilities of those with evidence, on {topic}",
    "held out": "Held-out posts on {topic}, labelled by their hashtags",
    "gold": "Posts that you labelled, on {topic}",
    "ablation": "Sampling and masking in training, on {topic}",
    "crossing": "Predicting the stance on {topic} by XGBoost, in five folds",
}
LATEX_NAMES = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}


def tables(evaluation: Evaluation) -> Iterator[Table]:
    """Where there are groups of users, they are the columns, and each measure has a table."""
    parts: dict[tuple[str, str | None, str], list[Score]] = defaultdict(list)
    for score in evaluation.scores:
        has_groups = score.table in ("stance", "ablation")
        parts[score.table, score.topic, score.measure if has_groups else ""].append(score)
    for (kind, topic, measure), scores in parts.items():
        cells: dict[str, dict[str, str]] = defaultdict(dict)
        for score in scores:
            model = score.model + " *" * (score.model == evaluation.model)
            column = f"{score.group if measure else score.measure} (n={score.users:,})"
            cells[score.group if kind == "effort" else model][column] = _cell(score)
        columns = list(dict.fromkeys(column for row in cells.values() for column in row))
        yield Table(
            TITLES[kind].format(topic=topic) + (f": {measure}" if measure else ""),
            ["seeds a side" if kind == "effort" else "model", *columns],
            [[name, *(row.get(column, "") for column in columns)] for name, row in cells.items()],
        )


def notes(evaluation: Evaluation) -> list[str]:
    folds = f" over {evaluation.folds} of the 5 folds" if evaluation.folds else ""
    is_marked = any(score.model == evaluation.model for score in evaluation.scores)
    mark = "* made the study's results. " * is_marked
    return [f"{mark}In brackets: 95% intervals{folds}.", *evaluation.notes]


def latex(evaluation: Evaluation) -> str:
    """Table environments, which need the booktabs package."""
    lines = []
    for table in tables(evaluation):
        header, *rows = (
            " & ".join(map(_escaped, row)) + r" \\" for row in (table.header, *table.rows)
        )
        caption = " ".join([table.title + ".", *notes(evaluation)[:2]])
        lines += [
            *(r"\begin{table}", r"\centering\small", rf"\caption{{{_escaped(caption)}}}"),
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            *(r"\end{tabular}", r"\end{table}", ""),
        ]
    return "\n".join(lines)


def _cell(score: Score) -> str:
    # Three decimals would be noise in a share of a few hundred users.
    digits = 3 if score.table == "ranking" else 2
    interval = "" if score.low is None else f" ({score.low:.{digits}f}-{score.high:.{digits}f})"
    return f"{score.value:.{digits}f}{interval}"


def _escaped(text: str) -> str:
    def command(found: re.Match[str]) -> str:
        name = LATEX_NAMES.get(found[0])
        return rf"\text{name}{{}}" if name else "\\" + found[0]

    return re.sub(r"(?<=\d)-(?=\d)", "--", re.sub(r"[\\~^<>|#$%&_{}]", command, text))
