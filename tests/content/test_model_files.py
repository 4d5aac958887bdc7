import numpy as np
import pytest

from sandbox import SandboxError
from sandbox.content import model_files
from sandbox.content.model_files import load_model, save_model


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "new földer" / "net.npz"
    save_model(path, "paper", {"weights": np.arange(200.0)}, {"seed": 3})
    return path


def test_a_model_loads_back_equal(saved):
    arrays, recipe = load_model(saved, "paper")
    assert (list(arrays), arrays["weights"].tolist(), recipe) == (["weights"], list(range(200)), {"seed": 3})


def test_a_missing_mismatched_or_newer_model_is_refused_with_the_cause(saved, monkeypatch):
    with pytest.raises(SandboxError, match="No such file"):
        load_model(saved.with_name("other.npz"), "paper")
    with pytest.raises(SandboxError, match="a paper model, where a battle model"):
        load_model(saved, "battle")
    monkeypatch.setattr(model_files, "FORMAT", 0)
    with pytest.raises(SandboxError, match="has format 1"):
        load_model(saved, "paper")


def test_pickled_arrays_are_refused(saved):
    np.savez(saved, about=np.load(saved)["about"], weights=np.array([{}], dtype=object))
    with pytest.raises(SandboxError, match="damaged"):
        load_model(saved, "paper")


def test_a_file_that_names_the_wrong_compression_gives_our_error(saved):
    # Method 14 reads its options from the data, so the data is long enough for it to start.
    save_model(saved, "paper", {"weights": np.random.default_rng(0).random(20_000)}, {})
    content = bytearray(saved.read_bytes())
    method_at = content.index(b"PK\x01\x02") + 10
    for method in set(range(100)) - {content[method_at]}:
        content[method_at] = method
        saved.write_bytes(content)
        with pytest.raises(SandboxError, match="damaged"):
            load_model(saved, "paper")


def test_a_file_with_any_one_byte_changed_gives_the_right_weights_or_our_error(saved):
    content = saved.read_bytes()
    for index in range(len(content)):
        saved.write_bytes(content[:index] + bytes([content[index] ^ 0x55]) + content[index + 1 :])
        try:
            arrays, _ = load_model(saved, "paper")
        except SandboxError:
            continue
        assert all(array.tolist() == list(range(200)) for array in arrays.values())
