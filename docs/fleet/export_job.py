"""Spreads `replay export` over a list of recordings.

    spark-submit export_job.py recordings.txt /shared/tables --replay /shared/bin/replay

The list has one path a line. Every worker must see the recordings, the tables and the program at those paths.
Spark may run a task twice, or kill it half way, and the tables come out the same.
"""

import argparse
import functools
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pyspark.sql import SparkSession

UNREADABLE = 2  # the exit code of replay for a file that it could not read or write


def export(replay: str, tables: str, paths: Sequence[str]) -> tuple[bool, str]:
    """Exports one batch on one core. Returns whether all of it went well, and what replay said of any trouble."""
    done = subprocess.run(
        [replay, "export", "--out", tables, "--", *paths],
        env={**os.environ, "GOMAXPROCS": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode not in (0, UNREADABLE):  # it was killed, so Spark should try again
        raise RuntimeError(f"replay ended with {done.returncode}: {done.stderr}")
    return done.returncode == 0, done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description="Spreads replay export over a list of recordings.")
    parser.add_argument("list", type=Path, help="a file with the path of one recording on each line")
    parser.add_argument("tables", help="the folder of the Parquet tables")
    parser.add_argument("--replay", default="replay", help="the program, as the workers find it")
    parser.add_argument("--batch", type=int, default=200, help="how many recordings one task exports")
    args = parser.parse_args()
    if args.batch < 1:
        parser.error("--batch must be at least 1")

    # A worker has another working folder than this program.
    paths = [os.path.abspath(line) for line in args.list.read_text(encoding="utf-8").splitlines() if line]
    replay = os.path.abspath(args.replay) if os.sep in args.replay else args.replay
    if not paths:
        parser.error(f"{args.list} lists no recordings")
    batches = [paths[i:i + args.batch] for i in range(0, len(paths), args.batch)]

    with SparkSession.builder.appName("hindsight-export").getOrCreate() as spark:
        work = functools.partial(export, replay, os.path.abspath(args.tables))
        results = spark.sparkContext.parallelize(batches, len(batches)).map(work).collect()

    sys.stderr.writelines(said for _, said in results)
    failed = sum(not ok for ok, _ in results)
    print(f"{len(paths)} recordings in {len(batches)} batches, of which {failed} had a file that failed")
    return UNREADABLE if failed else 0


if __name__ == "__main__":
    sys.exit(main())
