"""The cases and source releases of the sufficiency benchmark, whose folder is not part of this repository."""

import argparse
import importlib.util
import os
from pathlib import Path

from tests.support.helpers import SHARED


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=SHARED / "sufficiency", help="the folder of score.py")
    parser.add_argument("--cases", default="dev.jsonl", help="a file of cases, in that folder or elsewhere")
    return parser


def load(options):
    """The scorer's module, and the cases."""
    if not (options.data / "score.py").exists():
        raise SystemExit(f"{options.data} has no score.py: name its folder with --data.")
    spec = importlib.util.spec_from_file_location("score", options.data / "score.py")
    score = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(score)
    return score, score.read_jsonl(options.data / options.cases)


def plan(cases):
    """Only a case's title and description reach Mimir."""
    return {"tasks": [{key: case[key] for key in ("id", "title", "description")} for case in cases]}


def machine():
    return f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"
