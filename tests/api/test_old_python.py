import json
import textwrap
from pathlib import Path

from python_process import output_of

PROGRAM = Path(__file__).with_name("old_python_program.py")


def test_a_program_gets_what_the_libraries_of_its_time_gave(tmp_path):
    printed = output_of(tmp_path, "-m fuseflow run old.py", old=PROGRAM.read_text())
    assert json.loads("".join(printed)) == json.loads(PROGRAM.with_suffix(".json").read_text())


def test_every_entry_of_the_table_leads_somewhere(tmp_path):
    script = """
        import importlib, importlib.util, operator
        from fuseflow.api.old_python.table import METHODS, MODULES, NAMES

        places = [(module, name) for table in (NAMES, METHODS) for module in table for name in table[module]]
        for module, name in [*places, *((module, "__name__") for module in MODULES)]:
            if importlib.util.find_spec(module.partition(".")[0]):
                operator.attrgetter(name)(importlib.import_module(module))
                print(module)
    """
    assert {"scipy.misc", "PIL.ImageDraw", "numpy"} < set(output_of(tmp_path, "-m fuseflow run a.py", a=script))


def test_yaml_loads_data_and_runs_no_code(tmp_path):
    script = r"""
        import yaml
        print(yaml.load("a: [1, 2.5]"), list(yaml.load_all("1\n---\n2")), yaml.load("1", yaml.BaseLoader) == "1")
        try:
            yaml.load("!!python/object/apply:builtins.print [ran]")
        except yaml.YAMLError:
            print("refused")
    """
    assert output_of(tmp_path, "-m fuseflow run a.py", a=script) == ["{'a': [1, 2.5]} [1, 2] True", "refused"]


def test_a_file_of_the_program_may_have_a_librarys_name(tmp_path):
    files = {"a": "import yaml, h5py\nprint(yaml.OWN, h5py.OWN)", "yaml": "OWN = 1", "h5py": "OWN = 2"}
    assert output_of(tmp_path, "-m fuseflow run a.py", **files) == ["1 2"]


def test_nothing_is_put_back_unasked_or_with_the_switch_off(tmp_path, monkeypatch):
    script = """
        import collections, fuseflow, numpy
        print(hasattr(collections, "Mapping"), hasattr(numpy, "Inf") and numpy.__version__ > "2")
    """
    assert output_of(tmp_path, "a.py", a=script) == ["False False"]
    monkeypatch.setenv("FUSEFLOW_OLD_PYTHON", "0")
    assert output_of(tmp_path, "-m fuseflow run a.py", a=script) == ["False False"]


def test_hdf5_attributes_change_only_for_code_that_decodes_them(tmp_path):
    library = """
        def kind(file):
            value = file.attrs["one"]
            return type(value.decode() if hasattr(value, "decode") else value), hasattr(value, "decode")
    """
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/library.py").write_text(textwrap.dedent(library))
    script = """
        import h5py, library

        def old(file):
            file.attrs["copy"] = file.attrs["one"]
            return file.attrs.get("copy").decode("utf8"), [name.decode() for name in file.attrs["many"]]

        def new(file):
            return type(file.attrs["one"]), type(file.attrs["many"][0]), file.attrs["many"].dtype.kind

        with h5py.File("a.h5", "w") as file:
            file.attrs["one"], file.attrs["many"] = "\\xe9".encode(), [b"a", b"bc"]
            print(old(file) == ("\\xe9", ["a", "bc"]), new(file) == (str, str, "O"), library.kind(file) == (str, False))
    """
    assert output_of(tmp_path, "-m fuseflow run a.py", [tmp_path / "site-packages"], a=script) == ["True True True"]


def test_an_hdf5_file_with_no_mode_is_made_only_in_memory(tmp_path):
    script = """
        import h5py, os
        with h5py.File("a.h5", driver="core", backing_store=False) as file:
            file["x"] = 1
            print(file.fid.get_file_image()[1:4])
        try:
            h5py.File("a.h5")
        except FileNotFoundError:
            print(os.path.exists("a.h5"))
    """
    assert output_of(tmp_path, "-m fuseflow run a.py", a=script) == ["b'HDF'", "False"]
