"""`tf.contrib.learn.datasets.base`: the tutorials' readers of small CSV files."""

from __future__ import annotations

import csv
import os
import shutil
import urllib.request
from collections import namedtuple
from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow.exports import export, export_names
from fuseflow.formats import files

_BASE = "contrib.learn.datasets.base"

Dataset = namedtuple("Dataset", "data target")
Datasets = namedtuple("Datasets", "train validation test")
export_names(__name__, "Dataset Datasets", _BASE)


def _rows(filename: files.Path) -> list[list[str]]:
    return list(filter(None, csv.reader(files.read_bytes(filename).decode().splitlines())))


def _dataset(rows: Iterable[list[str]], target_dtype: Any, features_dtype: Any, target_column: int) -> Dataset:
    pairs = [(row.pop(target_column), row) for row in rows]
    return Dataset(np.array([row for _, row in pairs], features_dtype), np.array([y for y, _ in pairs], target_dtype))


@export(f"{_BASE}.load_csv_with_header")
def load_csv_with_header(
    filename: files.Path, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    """The features and the targets of a file whose first line begins with how many rows and features it has."""
    header, *rows = _rows(filename)
    dataset = _dataset(rows, target_dtype, features_dtype, target_column)
    if dataset.data.shape != (stated := (int(header[0]), int(header[1]))):
        raise ValueError(
            f"The header of {filename!r} states the shape {stated}, but its rows have {dataset.data.shape}"
        )
    return dataset


@export(f"{_BASE}.load_csv_without_header")
def load_csv_without_header(
    filename: files.Path, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    return _dataset(_rows(filename), target_dtype, features_dtype, target_column)


@export(f"{_BASE}.maybe_download")
def maybe_download(filename: str, work_directory: str, source_url: str) -> str:
    """The path of a file in `work_directory`. If it is not there, it is first fetched from `source_url`."""
    files.makedirs(work_directory)
    if not files.exists(path := os.path.join(work_directory, filename)):
        with urllib.request.urlopen(source_url) as source, files.replacing(path) as target:
            shutil.copyfileobj(source, target)
    return path
