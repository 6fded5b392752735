"""Scores the direct callers that `mimir impact` gives against those that each language's own tools resolve.

    python -m tests.benchmarks.callers CASES.jsonl

The cases' folder is not part of this repository. Its score.py downloads the packages, with go, npm and pip.
It uses the server that `mimir` would use, so set MIMIR_HOME to a scratch folder.
"""

import argparse
import uuid
from itertools import groupby
from pathlib import Path

from mimir import Client, Indexer
from mimir.core.code.impact import ImpactRequest
from tests.benchmarks import releases


def callers(folder, cases):
    project = f"callers-{uuid.uuid4().hex[:8]}"
    with Client(project=project) as client:
        try:
            Indexer(client).index(folder)
            requests = {
                case["id"]: ImpactRequest(path=case["path"], symbol=case["name"], depth=1) for case in cases
            }
            return {id: list(map(dict, client.impact(request).callers)) for id, request in requests.items()}
        finally:
            client.project_delete(project)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path, help="a file of cases, with score.py beside it")
    path = parser.parse_args().cases.resolve()
    score, cases = releases.load(argparse.Namespace(data=path.parent, cases=path.name))
    answers = {}
    for package, group in groupby(cases, lambda case: case["package"]):
        answers |= callers(score.folder(package), list(group))
    certain = {id: [caller for caller in found if caller["certain"]] for id, found in answers.items()}
    for title, given in (("All callers", answers), ("Only the certain", certain)):
        print(title)
        for group, figures in score.judge(cases, given).items():
            print(f"  {group:12}", *(f"{name} {value:5.1f} " for name, value in figures.items()))


if __name__ == "__main__":
    main()
