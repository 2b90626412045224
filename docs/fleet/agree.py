"""Checks that Spark, DuckDB and `replay stats` count the same things.

    spark-submit agree.py REPLAY DUCKDB RECORDINGS TABLES
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pyspark.sql import SparkSession

TABLES = ("sessions", "shots", "corrections", "findings")

# Both engines run this text.
QUERY = """
SELECT 'sessions' AS what, '' AS game, '' AS cause, count(*) AS n FROM sessions
UNION ALL SELECT 'shots', game, cause, count(*) FROM shots JOIN sessions USING (session) GROUP BY game, cause
UNION ALL SELECT 'disputed', game, cause, count(*) FROM shots JOIN sessions USING (session)
    WHERE disputed GROUP BY game, cause
UNION ALL SELECT 'corrections', game, cause, count(*) FROM corrections JOIN sessions USING (session)
    GROUP BY game, cause
UNION ALL SELECT 'cost of findings', '', kind, CAST(coalesce(sum(disputes), 0) AS BIGINT) FROM findings GROUP BY kind
"""

Counts = Counter[tuple[str, str, str]]


def output(*command: str, cwd: str = ".") -> Any:
    return json.loads(subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, check=True).stdout)


def counts_of(rows: Iterable[Mapping[str, Any]]) -> Counts:
    return Counter({(row["what"], row["game"] or "", row["cause"]): row["n"] for row in rows})


def ask_spark(tables: str) -> Counts:
    with SparkSession.builder.appName("hindsight-agree").getOrCreate() as spark:
        for name in TABLES:
            spark.read.parquet(f"{tables}/{name}").createOrReplaceTempView(name)
        return counts_of(row.asDict() for row in spark.sql(QUERY).collect())


def ask_duckdb(duckdb: str, tables: str) -> Counts:
    views = "".join(f"CREATE VIEW {name} AS FROM '{name}/*.parquet';" for name in TABLES)
    return counts_of(output(duckdb, "-json", "-c", views + QUERY, cwd=tables))


def ask_replay(replay: str, recordings: str) -> Counts:
    stats = output(replay, "stats", recordings, "--by", "game,cause", "--json")
    counts: Counts = Counter({("sessions", "", ""): stats["files"] - stats["copies"]})
    for group in stats["groups"]:
        game, cause = (value or "" for value in group["key"])
        counts["shots", game, cause] = group["shots"]
        counts["disputed", game, cause] = group["disputed"]
        counts["corrections", game, cause] = sum(group.get("corrections", {}).values())
    for finding in stats["findings"]:
        counts["cost of findings", "", finding["kind"]] += finding["disputes"]
    return counts


def main(replay: str, duckdb: str, recordings: str, tables: str) -> int:
    answers = {
        "replay": ask_replay(replay, recordings),
        "Spark": ask_spark(tables),
        "DuckDB": ask_duckdb(duckdb, tables),
    }
    keys = sorted({key for counts in answers.values() for key in counts if counts[key]})
    differing = [key for key in keys if len({counts[key] for counts in answers.values()}) > 1]
    for key in differing:
        print("They differ on", key, {name: counts[key] for name, counts in answers.items()})

    sums = dict.fromkeys(("sessions", "shots", "disputed", "corrections", "cost of findings"), 0)
    for key in keys:
        sums[key[0]] += answers["replay"][key]
    if not all(sums.values()):
        print("The recordings leave something unchecked:", sums)
        return 1
    if differing:
        return 1
    print(f"Spark, DuckDB and replay stats agree on all {len(keys)} counts:", sums)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
