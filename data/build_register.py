#!/usr/bin/env python3
"""Builds data/register.tsv: for each word, how much likelier it is in an article than in its simplified version.

    data/build_register.py levels.jsonl > rest.jsonl

The corpus is OneStopEnglish, as JSON Lines with text, label and group. Each article is there at every level, so its
subject cancels out. Only every other article is read. The others are printed, so that a model can be trained and
tested on texts that the table has not seen. A value is a natural logarithm, in hundredths.
"""

import json
import math
import re
import sys
from collections import Counter
from pathlib import Path

# Added to both counts, so that a rare word stays near zero.
SMOOTHING = 20
LEAST_VALUE = 3
GREATEST_VALUE = 127
HERE = Path(__file__).parent


def counts(rows: list[dict], label: str) -> Counter[str]:
    texts = (row["text"].lower().replace("’", "'") for row in rows if row["label"] == label)
    return Counter(word for text in texts for word in re.findall(r"[a-z]+(?:'[a-z]+)?", text))


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    read = set(sorted({row["group"] for row in rows})[::2])
    advanced, elementary = (counts([r for r in rows if r["group"] in read], c) for c in ("advanced", "elementary"))
    size = (advanced.total() + elementary.total()) / 2
    known = {row.split("\t")[0] for row in (HERE / "words.tsv").read_text(encoding="utf-8").splitlines()}
    table = []
    for word in sorted(known & (advanced | elementary).keys()):
        high, low = (uses[word] * size / uses.total() + SMOOTHING for uses in (advanced, elementary))
        value = max(-GREATEST_VALUE, min(GREATEST_VALUE, round(100 * math.log(high / low))))
        if abs(value) >= LEAST_VALUE:
            table.append(f"{word}\t{value}\n")
    (HERE / "register.tsv").write_text("".join(table), encoding="utf-8")
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows if row["group"] not in read)


if __name__ == "__main__":
    main()
