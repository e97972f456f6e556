import shutil
import weakref

import numpy as np
import pytest
from served_models import save_scaling

import fuseflow as tf
from fuseflow.tools.serving.servable import Servable
from fuseflow.tools.serving.versions import Versions


def started(path, keep=1, **labels):
    versions = Versions(str(path), lambda path: Servable(path, None, (), 60), keep, labels)
    versions.start()
    return versions


def look(versions, times=2):
    for _ in range(times):
        versions.look()


def factor_of(loaded):
    return loaded.servable.signatures["serving_default"].run({"x": np.float32([1])})["y"][0]


def factor(versions, version=None, label=None):
    with versions.using(versions.name, version, label) as loaded:
        return factor_of(loaded)


def states(versions):
    entries = versions.status(versions.name, None, None)["model_version_status"]
    return [f"{entry['version']} {entry['state']} {entry['status']['error_code']}" for entry in entries]


@pytest.fixture
def folder(tmp_path):
    save_scaling(tmp_path / "scale" / "001", 1)
    return tmp_path / "scale"


def test_the_old_version_finishes_its_requests_and_is_then_freed(folder):
    versions = started(folder)
    with versions.using("scale", None, None) as old:
        save_scaling(folder / "2", 2)
        look(versions, 1)
        assert factor(versions) == 1  # its files might still be on their way
        look(versions, 1)
        assert (factor(versions), factor_of(old)) == (2, 1)
        assert states(versions) == ["2 AVAILABLE OK", "1 UNLOADING OK"]
        graph = weakref.ref(old.servable.signatures["serving_default"].inputs["x"].graph)
    del old
    look(versions, 1)
    assert states(versions) == ["2 AVAILABLE OK", "1 END OK"]
    assert graph() is None
    with pytest.raises(tf.errors.NotFoundError, match=r"Specific\(scale, 1\)"):
        factor(versions, 1)


@pytest.mark.parametrize("file", ["saved_model.pb", "variables/variables.data-00000-of-00001"])
@pytest.mark.parametrize("is_missing", [False, True])
def test_a_half_copied_version_waits_until_it_is_whole(folder, file, is_missing):
    versions = started(folder)
    save_scaling(folder / "2", 2)
    whole = (path := folder / "2" / file).read_bytes()
    path.unlink() if is_missing else path.write_bytes(whole[: len(whole) // 2])
    look(versions, 3)
    assert factor(versions) == factor(started(folder)) == 1
    assert states(versions)[0].startswith("2 END") and states(versions)[0] != "2 END OK"
    path.write_bytes(whole)
    look(versions)
    assert factor(versions) == 2


def test_removing_the_newest_goes_back_and_removing_all_changes_nothing(folder):
    save_scaling(folder / "2", 2)
    versions = started(folder)
    shutil.rmtree(folder / "2")
    look(versions, 1)
    assert factor(versions) == 2
    look(versions, 1)
    assert factor(versions) == 1
    shutil.rmtree(folder / "001")
    look(versions)
    folder.rmdir()
    look(versions)
    assert factor(versions) == 1


def test_a_version_that_is_written_anew_is_loaded_anew(folder):
    versions = started(folder)
    shutil.rmtree(folder / "001")
    save_scaling(folder / "001", 5)
    look(versions)
    assert factor(versions) == 5


def test_labels_and_several_versions(folder):
    for number in (2, 3, 10):
        save_scaling(folder / str(number), number)
    versions = started(folder, keep=2, stable=1)
    assert states(versions) == ["10 AVAILABLE OK", "3 AVAILABLE OK", "1 AVAILABLE OK"]
    assert [factor(versions), factor(versions, 3), factor(versions, label="stable")] == [10, 3, 1]
    with pytest.raises(ValueError, match="label: canary"):
        factor(versions, label="canary")
    with pytest.raises(ValueError, match="The label old is for version 7"):
        started(folder, old=7)


def test_one_version_is_named_after_the_folder_around_it(folder):
    shutil.move(folder / "001", folder / "7")
    assert ((versions := started(folder / "7")).name, states(versions)) == ("scale", ["7 AVAILABLE OK"])
    shutil.move(folder / "7", folder / "plain.v2")
    assert ((versions := started(folder / "plain.v2")).name, states(versions)) == ("plain.v2", ["1 AVAILABLE OK"])


def test_it_does_not_start_with_nothing_to_serve(folder):
    (folder / "001" / "saved_model.pb").write_bytes(b"\xff")
    with pytest.raises(ValueError, match="Cannot serve .*001: "):
        started(folder)
    with pytest.raises(ValueError, match="neither a model nor numbered versions"):
        started(folder.parent)
