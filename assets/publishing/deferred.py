"""Sequences and mappings whose content is fetched when it is used. `fetch` does its own caching."""

from collections.abc import Callable, Collection, ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import Any, TypeVar

Value = TypeVar("Value")


class DeferredSequence(Sequence[Value]):
    def __init__(self, fetch: Callable[[], Sequence[Value]]) -> None:
        self._fetch = fetch

    def __getitem__(self, index: Any) -> Any:
        return self._fetch()[index]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._fetch())

    def __len__(self) -> int:
        return len(self._fetch())


class DeferredMapping(Mapping[str, Value]):
    def __init__(self, fetch: Callable[[], Mapping[str, Value]]) -> None:
        self._fetch = fetch

    def __getitem__(self, key: str) -> Value:
        return self._fetch()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fetch())

    def __len__(self) -> int:
        return len(self._fetch())

    def items(self) -> ItemsView[str, Value]:
        return self._fetch().items()

    def values(self) -> ValuesView[Value]:
        return self._fetch().values()


class ComputedMapping(Mapping[str, Value]):
    """Each value is computed anew whenever it is used."""

    def __init__(self, keys: Collection[str], compute: Callable[[str], Value]) -> None:
        self._keys, self._compute = keys, compute

    def __getitem__(self, key: str) -> Value:
        return self._compute(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
