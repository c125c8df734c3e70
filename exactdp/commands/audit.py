"""Run proof files, and compare each verdict with the recorded one."""

import argparse

from ..audit.collect import bundled_proofs, collect
from ..audit.run import run_rows
from .options import add_json, add_timeout, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*")
    parser.add_argument("--id", default="")
    add_timeout(parser)
    add_json(parser)


def run(options: argparse.Namespace) -> int:
    rows = [row for row in collect(options.paths or [bundled_proofs()]) if options.id in row.id]
    results = run_rows(rows, options.timeout)
    if options.json:
        print_json({"results": [result.to_json() for result in results]})
    else:
        for result in results:
            mark = "ok " if result.as_recorded else "BAD"
            print(mark, result.row.id, f"{result.seconds:.2f}s", result.verdict)
    return 0 if all(result.as_recorded for result in results) else 1
