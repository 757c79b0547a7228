import socket
from pathlib import Path

import pytest
import yaml

from stancegraph import InputError, ServerError, Study, StudyError
from stancegraph.server.home import SETTINGS


def cypher(server, query):
    return server.run_users_query(query, {}, write=True).records


def test_the_address_is_remembered_and_the_password_is_not(study, town, empty_server):
    study.load(town["follows"])
    with Study(study.folder) as again:
        assert again.db_status().uri == empty_server.address.uri
        with pytest.raises(StudyError, match="Stop that yourself"):
            again.db_stop()
    assert not (study.folder / "neo4j").exists()
    assert empty_server.address.password not in (study.folder / "study.json").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(:Customer {name: 'kept'})", "not a study's"),
        ("(:Study {title: 'a clinical trial'})", "not a study's"),
        ("(:Run {distance: 5})", "not a study's"),
        ("(:Study {id: 'another', schema: 1})", "belongs to another study"),
        ("(:Study {id: 'another', schema: 2})", "newer stancegraph"),
    ],
)
def test_somebody_elses_database_is_refused_untouched(study, town, empty_server, content, message):
    cypher(empty_server, f"CREATE {content}")
    with pytest.raises(StudyError, match=message):
        study.run(town["posts"], town["seeds"])
    assert cypher(empty_server, "MATCH (n) RETURN count(n)")[0][0] == 1
    assert empty_server.address.uri not in (study.folder / "study.json").read_text()


@pytest.mark.parametrize(
    ("password", "message"), [("wrong", "refused the password"), ("", "needs a password")]
)
def test_credentials_are_checked_before_the_files_are_read(
    study, write, monkeypatch, password, message
):
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    with pytest.raises(ServerError, match=f"{message}.*NEO4J_PASSWORD"):
        study.load(write("not a table"))


def test_nothing_listening(tmp_path, town):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        study = Study(tmp_path, neo4j=f"bolt://127.0.0.1:{reserved.getsockname()[1]}")
        with pytest.raises(ServerError, match="Cannot reach Neo4j"):
            study.load(town["posts"])


@pytest.mark.parametrize(
    "uri",
    ["localhost", "http://localhost:7474", "bolt://me:secret@localhost", "bolt://localhost:x"],
)
def test_an_address_that_is_not_bolts(tmp_path, uri):
    with pytest.raises(InputError) as refusal:
        Study(tmp_path, neo4j=uri)
    assert "secret" not in str(refusal.value)


def test_the_compose_file_sets_only_what_this_neo4j_knows(server):
    compose = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
    service = compose["services"]["neo4j"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in service["environment"].items()
        if name not in ("NEO4J_AUTH", "NEO4J_PLUGINS")
    }
    assert set(settings) <= {row[0] for row in cypher(server, "SHOW SETTINGS YIELD name")}
    policy = "dbms.security.http_static_content_security_policy_header"
    for name in ("dbms.usage_report.enabled", "client.allow_telemetry", policy):
        assert settings[name] == SETTINGS[name]
