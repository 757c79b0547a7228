"""Rewrite stancegraph/server/jars.lock. Needs Maven; users of the product don't."""

import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

LOCK = Path(__file__).parent.parent / "stancegraph" / "server" / "jars.lock"
GDS_PARTS = [
    "proc",
    "proc-sysinfo",
    "opengds-extension",
    "open-model-catalog",
    "open-write-services",
]
ROOTS = [
    ("org.neo4j", "neo4j", "5.26.30"),
    ("org.neo4j.client", "neo4j-browser", "5.24.0"),
    *[("org.neo4j.gds", part, "2.13.9") for part in GDS_PARTS],
]
LISTED = re.compile(r"\s+(\S+?):(\S+?):jar:(?:(\S+?):)?(\S+?):(?:compile|runtime):(.+?\.jar)")


def resolve(folder):
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version></dependency>"
        for group, artifact, version in ROOTS
    )
    (folder / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion><groupId>lock</groupId>"
        "<artifactId>lock</artifactId><version>1</version>"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
    options = ["includeScope=runtime", "outputAbsoluteArtifactFilename=true", "outputFile=list"]
    command = ["mvn", "-q", "-B", "dependency:list", *[f"-D{option}" for option in options]]
    subprocess.run(command, cwd=folder, check=True)
    return LISTED.findall((folder / "list").read_text())


def main():
    with tempfile.TemporaryDirectory() as folder:
        jars = resolve(Path(folder))
    lines = sorted(
        f"{':'.join(filter(None, [group, artifact, version, classifier]))} "
        f"{hashlib.sha256(Path(path).read_bytes()).hexdigest()}\n"
        for group, artifact, classifier, version, path in jars
    )
    LOCK.write_text("".join(lines))
    print(f"{len(lines)} jars locked")


if __name__ == "__main__":
    main()
