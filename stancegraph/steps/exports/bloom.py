"""A Bloom perspective for one of the study's topics, in format 2.3.0."""

import json
import re
import time
import uuid
from pathlib import Path
from typing import Any

from stancegraph.core.seeds import Topic
from stancegraph.cypher import library
from stancegraph.files import check_ending, write_text
from stancegraph.graph import properties, schema
from stancegraph.report import colours
from stancegraph.steps.exports import looks
from stancegraph.steps.workspace import Workspace

QUERIES = library.FOLDER.with_name("bloom")
"""Each file's first comment is its search phrase or, if it takes `$nodes`, its action's name."""
TYPES = {"integer": "bigint", "float": "number", "datetime": "DateTime", "list": "array"}
UNSHOWN = ("given", "embedding", "spellings", "spelling_counts")
SUGGESTIONS = {"account": ("User", "username"), "hashtag": ("Hashtag", "display")}


def write(workspace: Workspace, topic: str | None, output: Path) -> Path:
    check_ending(output, ".json")
    chosen = workspace.history().stance_on(topic).seeds
    write_text(output, json.dumps(perspective(chosen), indent=1, ensure_ascii=False) + "\n")
    return output


def perspective(topic: Topic) -> dict[str, Any]:
    now, named = time.time_ns() // 1_000_000, properties.of_topic(topic)
    dated = {"createdAt": now, "lastEditedAt": now}
    # A node belongs to the first category that has one of its labels.
    kinds = [
        (f"{topic.name}: {stance}", label, "User", colours.of_stances(topic)[stance])
        for stance, label in properties.labels(topic).items()
    ] + [(label, label, label, shade) for label, (shade, *_) in looks.NODES.items()]
    queries = [_query(path, named) for path in sorted(QUERIES.glob("*.cypher"))]
    return {
        "name": f"stancegraph: {topic.name}",
        "id": str(uuid.uuid4()),
        "version": "2.3.0",
        **dated,
        "categories": [
            {
                "id": number,
                "name": name,
                "labels": [label],
                "properties": [
                    {"name": key, "exclude": key in UNSHOWN, "dataType": kind}
                    for key, kind in _properties(base, named).items()
                ],
                **dated,
                "color": shade,
                "size": 0.5 if base == "Tweet" else 1,
                "icon": "no-icon",
                "captionKeys": [looks.NODES[base][1]],
            }
            for number, (name, label, base, shade) in enumerate(kinds, start=1)
        ],
        "labels": {
            label: [
                {"propertyKey": key, "type": label, "dataType": kind}
                for key, kind in _properties(base, named).items()
            ]
            for _, label, base, _ in kinds
        },
        "relationshipTypes": [
            {"id": name, "name": name, "properties": [], "color": colours.FAINT, "size": 1}
            | {"captionKeys": ["0_REL_TYPE_CAPTION_KEY"]}
            for name in schema.RELATIONSHIPS
        ],
        "palette": {"colors": colours.PALETTE, "currentIndex": 0},
        "templates": [
            query | _phrase(query, now + number, topic) | {"createdAt": now}
            for number, query in enumerate(queries)
            if "$nodes" not in query["cypher"]
        ],
        "sceneActions": [
            query
            | {"id": str(uuid.uuid4()), "createdAt": now}
            | {"categories": None, "relationshipTypes": None}
            for query in queries
            if "$nodes" in query["cypher"]
        ],
        "hiddenRelationshipTypes": [],
        "hiddenCategories": [],
        "hideUncategorisedData": True,
        "isAuto": False,
        "history": [],
        "parentPerspectiveId": None,
        "metadata": {
            "pathSegments": [
                {"source": link.start, "relationshipType": name, "target": link.end}
                for name, link in schema.RELATIONSHIPS.items()
            ],
            "indexes": [
                {"label": "User", "type": "native", "propertyKeys": ["id", "username"]},
                {"label": "Hashtag", "type": "native", "propertyKeys": ["name"]},
            ],
            "stats": {"labels": {}, "relationshipTypes": {}},
        },
    }


def _properties(label: str, named: properties.TopicProperties) -> dict[str, str]:
    kinds = {one.name: one.kind for one in schema.NODES[label] if "<" not in one.name}
    if label == "User":
        kinds |= {named.stance: "string", named.silent: "boolean", named.evidence: "integer"}
        kinds |= dict.fromkeys(named.probabilities.values(), "float")
    return {name: TYPES.get(kind, kind) for name, kind in kinds.items()}


def _query(path: Path, named: properties.TopicProperties) -> dict[str, Any]:
    """Bloom would ask for every parameter, so the properties' names are written in."""
    title, cypher = path.read_text(encoding="utf-8").split("\n", 1)
    cypher = re.sub(r"\[\$(stance|silent)\]", lambda name: f".`{vars(named)[name[1]]}`", cypher)
    return {
        "name": title.lstrip("/ "),
        "cypher": cypher,
        "isUpdateQuery": None,
        "hasCypherErrors": False,
    }


def _phrase(query: dict[str, Any], number: int, topic: Topic) -> dict[str, Any]:
    suggestions = SUGGESTIONS | {"side": ("User", properties.of_topic(topic).stance)}
    return {
        "id": f"tmpl:{number}",
        "text": query["name"],
        "params": [
            {
                "name": f"${name}",
                "dataType": "String",
                "collapsed": False,
                "suggestionLabel": suggestions[name][0],
                "suggestionProp": suggestions[name][1],
                "suggestionBoolean": False,
                "cypher": None,
            }
            for name in sorted(library.variables(query["cypher"]))
        ],
    }
