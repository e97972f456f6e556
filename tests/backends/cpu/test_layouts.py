import pytest

import fuseflow as tf
from fuseflow.backends.cpu import layouts


@pytest.mark.parametrize(("offset", "shift"), [("LIST_ITEMS", -8), ("LIST_ITEMS", 8), ("ARRAY_DATA", 8)])
def test_an_unknown_layout_is_refused_by_name(monkeypatch, offset, shift):
    layouts.check_layouts()
    monkeypatch.setattr(layouts, offset, getattr(layouts, offset) + shift)
    with pytest.raises(tf.errors.UnimplementedError, match=r"CPython 3\..* with NumPy .*FUSEFLOW_BACKEND=interpreter"):
        layouts.check_layouts()
