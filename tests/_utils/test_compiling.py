import numba
import pytest
from numba.core.caching import _CacheLocator

from clausewise._utils.compiling import cached_njit


def add(a, b):
    return a + b


def test_the_cache_is_used_where_it_can_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert cached_njit(nogil=True)(add)(1, 2) == 3
    assert list(tmp_path.rglob("*.nbc"))


def test_a_read_only_machine_still_compiles(monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(_CacheLocator, "ensure_cache_path", refuse)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(add)
    assert cached_njit()(add)(1, 2) == 3
