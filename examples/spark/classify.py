"""Classifies a corpus on Spark, by piping each partition through `tots classify -`.

    spark-submit classify.py --model mine.tots texts/ verdicts/

The executors' Python needs the wheel of tots. Where it cannot have that, `--tots` ships a program instead.
The input is JSON Lines with `id` and `text`. The output is JSON Lines too: each text's verdict, with its other fields.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import Accumulator, SparkContext, SparkFiles

BAD_INPUT = 2


def shipped(spark: SparkContext, file: Path) -> str:
    """Sends a file to every executor, and returns the name to ask for there."""
    spark.addFile(str(file.resolve()))
    return file.resolve().name


def classify(rows: Iterable[str], tots: str | None, model: str, flawed: "Accumulator[int]") -> Iterator[str]:
    """Runs on an executor, where Spark has chosen the files' places and gives each task one core."""
    program = [SparkFiles.get(tots)] if tots else [sys.executable, "-m", "tots"]
    command = [*program, "classify", "-", "--model", SparkFiles.get(model), "--threads", "1"]
    command += ["--input-format", "jsonl", "--format", "jsonl", "--keep-columns"]
    # Verdicts wait in a file, so that neither pipe can fill up while the other is waited on.
    with tempfile.TemporaryFile() as verdicts:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=verdicts) as process:
            assert process.stdin
            process.stdin.writelines(f"{row}\n".encode() for row in rows)
        # tots names a bad row on standard error and goes on. A bad model leaves no verdict at all.
        has_bad_rows = process.returncode == BAD_INPUT and verdicts.tell() > 0
        if process.returncode != 0 and not has_bad_rows:
            raise RuntimeError(f"tots exited with {process.returncode}; the executor's log says why")
        flawed.add(int(has_bad_rows))
        verdicts.seek(0)
        yield from (verdict.decode().rstrip("\n") for verdict in verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description="Classify JSON Lines with tots, on Spark.")
    parser.add_argument("--tots", type=Path, help="a tots built for the executors' system, in place of the wheel")
    parser.add_argument("--model", type=Path, required=True, help="a model file")
    parser.add_argument("--partitions", type=int, help="the fewest partitions to cut the input into")
    parser.add_argument("input", help="a file, folder or glob that Spark can read")
    parser.add_argument("output", help="a folder that does not exist yet")
    args = parser.parse_args()

    with SparkContext(appName="tots") as spark:
        tots, model = shipped(spark, args.tots) if args.tots else None, shipped(spark, args.model)
        rows, flawed = spark.textFile(args.input, args.partitions), spark.accumulator(0)
        rows.mapPartitions(lambda partition: classify(partition, tots, model, flawed)).saveAsTextFile(args.output)
        if flawed.value:
            print(f"partitions with rows left out: {flawed.value}; the executors' logs say why", file=sys.stderr)
            sys.exit(BAD_INPUT)


if __name__ == "__main__":
    main()
