#!/usr/bin/env python3
"""Builds data/vectors.bin: a small vector of meaning for each common word of data/words.tsv.

Needs numpy, onnxruntime, tokenizers<1 and huggingface_hub. Each word goes through all-MiniLM-L6-v2 alone, and the
vectors are reduced to their first principal components. The file is the number of words (u32), then each word's CRC-32
in rising order (u32), then each word's vector (DIMENSIONS × i8, of length 127). All numbers are little-endian.
"""

import zlib
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
WORDS = 30_000
DIMENSIONS = 48
BATCH = 256
HERE = Path(__file__).parent


def common_words() -> list[str]:
    rows = [[*line.split("\t"), "", "", "", ""] for line in (HERE / "words.tsv").read_text("utf-8").splitlines()]
    rows.sort(key=lambda row: -max(int(row[3] or 0), int(row[4] or 0)))
    return [row[0] for row in rows[:WORDS]]


def embed(words: list[str]) -> NDArray[np.float32]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    # The tokenizer pads every word to one length, with zeros.
    tokens = [[token for token in tokenizer.encode(word).ids if token] for word in words]
    vectors = np.zeros((len(words), 384), np.float32)
    for length in set(map(len, tokens)):
        places = [at for at, word in enumerate(tokens) if len(word) == length]
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            ids = np.array([tokens[at] for at in batch], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return unit_length(vectors)


def unit_length(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def main() -> None:
    # Of two words with one checksum, the commoner stays.
    by_checksum = {zlib.crc32(word.encode()): word for word in reversed(common_words())}
    checksums = sorted(by_checksum)
    vectors = embed([by_checksum[checksum] for checksum in checksums])
    vectors -= vectors.mean(axis=0)
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS]
    reduced = np.round(127 * unit_length(vectors @ components)).astype(np.int8)
    header = np.array([len(checksums), *checksums], dtype="<u4")
    (HERE / "vectors.bin").write_bytes(header.tobytes() + reduced.tobytes())


if __name__ == "__main__":
    main()
