"""`tf.contrib.learn.preprocessing`: turning documents into rows of word numbers."""

from __future__ import annotations

import os
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.formats import files

# A run of capitals, a capitalised word that another follows directly, or any other word.
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|['\w\-]+")


@export("contrib.learn.preprocessing.tokenizer")
def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    """The words of each document."""
    return (_WORD.findall(document) for document in iterator)


@export("contrib.learn.preprocessing.CategoricalVocabulary")
class CategoricalVocabulary:
    """Numbers categories from 1 as it meets them. Once it is frozen, a new one gets 0."""

    # The attributes are TensorFlow's: programs read `_mapping`, and saved vocabularies hold them all.
    def __init__(self, unknown_token: Any = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token, self._support_reverse, self._freeze = unknown_token, support_reverse, False
        self._mapping, self._reverse_mapping = {unknown_token: 0}, [unknown_token]
        self._freq: Any = defaultdict(int)

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Any) -> int:
        if category not in self._mapping and not self._freeze:
            self._number(category)
        return self._mapping.get(category, 0)

    def _number(self, category: Any) -> None:
        self._mapping[category] = len(self._mapping)
        if self._support_reverse:
            self._reverse_mapping.append(category)

    def add(self, category: Any, count: int = 1) -> None:
        """Counts occurrences of a category."""
        if self.get(category) > 0:
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keeps the categories whose counts lie strictly between the two, numbered from the most frequent."""
        ranked = sorted(self._freq.items(), key=lambda item: (-item[1], isinstance(item[0], str), item[0]))
        kept = {key: n for key, n in ranked if n > min_frequency and not 0 < max_frequency <= n}
        self._mapping, self._reverse_mapping = {self._unknown_token: 0}, [self._unknown_token]
        self._freq = defaultdict(int, kept)
        for category in kept:
            self._number(category)

    def reverse(self, class_id: int) -> Any:
        if not self._support_reverse:
            raise ValueError("This vocabulary was made with support_reverse=False")
        return self._reverse_mapping[class_id]


@export("contrib.learn.preprocessing.VocabularyProcessor")
class VocabularyProcessor:
    """Maps documents to arrays of word numbers, cut or padded with zeros to `max_document_length`."""

    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: CategoricalVocabulary | None = None,
        tokenizer_fn: Callable[[Iterable[str]], Iterable[list[str]]] | None = None,
    ) -> None:
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> VocabularyProcessor:
        """Learns the vocabulary and freezes it."""
        for words in self._tokenizer(raw_documents):
            for word in words:
                self.vocabulary_.add(word)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def transform(self, raw_documents: Iterable[str]) -> Iterator[np.ndarray]:
        for words in self._tokenizer(raw_documents):
            row = np.zeros(self.max_document_length, np.int64)
            for position, word in zip(range(len(row)), words):
                row[position] = self.vocabulary_.get(word)
            yield row

    def fit_transform(self, raw_documents: Iterable[str], unused_y: Any = None) -> Iterator[np.ndarray]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, document)) for document in documents)

    def save(self, filename: str | os.PathLike[str]) -> None:
        with files.replacing(filename) as file:
            pickle.dump(self, file)

    @classmethod
    def restore(cls, filename: str | os.PathLike[str]) -> VocabularyProcessor:
        """Reads what `save` wrote, here or in TensorFlow. The file is a pickle, so it must be one that you trust."""
        with files.reading(filename) as file:
            return _Unpickler(file).load()


# A saved vocabulary names these by their public module, which no release moves.
_PICKLED = {each.__name__: each for each in (CategoricalVocabulary, VocabularyProcessor, tokenizer)}
for _each in _PICKLED.values():
    _each.__module__ = "fuseflow.contrib.learn.preprocessing"


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        is_ours = module.startswith("tensorflow") and ".learn.preprocessing" in module and name in _PICKLED
        return _PICKLED[name] if is_ours else super().find_class(module, name)
