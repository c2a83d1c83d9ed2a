import dataclasses
import pickle

import pytest

from games.kit.frozen import Frozen, replace


class Ours(Frozen, positional=1):
    name: str
    size: int = 3


@dataclasses.dataclass(frozen=True)
class Theirs:
    name: str
    size: int = dataclasses.field(default=3, kw_only=True)


@pytest.mark.parametrize("kind", [Ours, Theirs])
def test_a_record_acts_as_a_frozen_dataclass_does(kind):
    record = kind("a")

    assert repr(record) == f"{kind.__name__}(name='a', size=3)"
    assert {record, kind(name="a", size=3), pickle.loads(pickle.dumps(record))} == {record}
    assert replace(record, size=4) == dataclasses.replace(record, size=4) != record
    assert dataclasses.asdict(record) == {"name": "a", "size": 3}
    with pytest.raises(AttributeError):
        record.size = 4
    for values, named in ((), {}), (("a", 4), {}), (("a",), {"name": "b"}), (("a",), {"x": 1}):
        with pytest.raises(TypeError):
            kind(*values, **named)
