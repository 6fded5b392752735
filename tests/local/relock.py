"""Writes the lock of a Neo4j release, with Maven: `python -m tests.local.relock 5.26.30`."""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mimir.local.neo4j.release import LOCKS

BROWSER = "5.24.0"
POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>mimir</groupId><artifactId>lock</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{neo4j}</version>
      <exclusions>{exclusions}</exclusions>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{browser}</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>"""
# Only Parquet imports use this, and the version that the newest releases ask for could not be had from Maven.
NO_PARQUET = "<exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion>"


def resolve(version):
    exclusions = "" if version.startswith("5.") else NO_PARQUET
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(neo4j=version, browser=BROWSER, exclusions=exclusions))
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=list.txt"]
        subprocess.run(
            ["mvn", "--quiet", "--batch-mode", "dependency:list", *options], cwd=folder, check=True
        )
        return Path(folder, "list.txt").read_text()


def write_lock(version, listing):
    rows = []
    for found in re.finditer(r"(\S+):jar:(?:(\S+):)?(\S+):(?:compile|runtime):(.+?\.jar)\b(?!/)", listing):
        name, classifier, release, path = found.groups()
        data = Path(path).read_bytes()
        coordinates = ":".join(filter(None, (name, release, classifier)))
        rows.append(f"{coordinates} {len(data)} {hashlib.sha256(data).hexdigest()}\n")
    header = f"# Coordinates, bytes and sha256. Written by `python -m tests.local.relock {version}`.\n"
    (LOCKS / f"{version}.txt").write_text(header + "".join(sorted(rows)))


if __name__ == "__main__":
    write_lock(sys.argv[1], resolve(sys.argv[1]))
