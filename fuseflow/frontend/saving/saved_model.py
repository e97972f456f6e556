"""SavedModels: a directory with tagged meta graphs, one checkpoint for them all, and the files that they read."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.formats import files, messages, paths
from fuseflow.formats.graph_files import read_graph_file
from fuseflow.formats.message_files import parse_binary, write_message
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.saving import meta_graph
from fuseflow.frontend.saving.saver import Saver
from fuseflow.frontend.saving.signature_defs import (
    DEFAULT_SERVING_SIGNATURE_DEF_KEY,
    predict_signature_def,
)

SERVING, TRAINING, GPU, TPU = "serve", "train", "gpu", "tpu"

ASSETS_DIRECTORY = "assets"
ASSETS_KEY = "saved_model_assets"
LEGACY_INIT_OP_KEY = "legacy_init_op"
MAIN_OP_KEY = "saved_model_main_op"
SAVED_MODEL_FILENAME_PB = "saved_model.pb"
SAVED_MODEL_FILENAME_PBTXT = "saved_model.pbtxt"
SAVED_MODEL_SCHEMA_VERSION = 1
VARIABLES_DIRECTORY = VARIABLES_FILENAME = "variables"

INIT_OP_SIGNATURE_KEY = "__saved_model_init_op"  # where TensorFlow 2 names the main op
_FILENAMES = (SAVED_MODEL_FILENAME_PB, SAVED_MODEL_FILENAME_PBTXT)


def variables_prefix(export_dir: str) -> str:
    return paths.join(export_dir, VARIABLES_DIRECTORY, VARIABLES_FILENAME)


# Loading


@export("saved_model.contains_saved_model", "saved_model.loader.maybe_saved_model_directory")
def contains_saved_model(export_dir: files.Path) -> bool:
    """Whether the directory has the main file of a SavedModel."""
    return any(files.isfile(paths.join(export_dir, name)) for name in _FILENAMES)


def read_saved_model(path: files.Path) -> tuple[Any, str]:
    """The SavedModel message in a directory, or in its main file, and that directory."""
    path = os.fsdecode(path)
    if files.isfile(path):
        return read_graph_file(path, "SavedModel"), paths.dirname(path)
    for name in _FILENAMES:
        if files.isfile(file := paths.join(path, name)):
            return read_graph_file(file, "SavedModel"), path
    inner = files.listdir(path) if files.isdir(path) else []
    found = [paths.join(path, name) for name in inner if contains_saved_model(paths.join(path, name))]
    advice = f". Did you mean {found[-1]}?" if found else ""
    raise OSError(f"SavedModel file does not exist at: {path}/{{{'|'.join(_FILENAMES)}}}{advice}")


def tagged(model: Any, tags: Iterable[str]) -> Any:
    """The meta graph that has exactly these tags."""
    wanted = {tags} if isinstance(tags, str) else set(tags)
    for meta in model.meta_graphs:
        if set(meta.meta_info_def.tags) == wanted:
            return meta
    available = [sorted(meta.meta_info_def.tags) for meta in model.meta_graphs]
    raise RuntimeError(f"MetaGraphDef associated with tags {sorted(wanted)} could not be found. There are: {available}")


@export("saved_model.loader.load")
def load(
    sess: Any,
    tags: Iterable[str],
    export_dir: files.Path,
    import_scope: str | None = None,
    clear_devices: bool = False,
    input_map: Mapping[str, Any] | None = None,
) -> Any:
    """Adds the meta graph that has these tags to the session's graph, restores its variables, and gives it."""
    model, directory = read_saved_model(export_dir)
    meta = tagged(model, tags)
    with sess.graph.as_default():
        importer = meta_graph.import_with_collections(meta, clear_devices, import_scope, input_map)
        start(sess, meta, meta_graph.saver_of(meta, importer), importer.element, directory)
    return meta


def start(sess: Any, meta: Any, saver: Saver | None, element: Callable[[str], Any], directory: str) -> None:
    """Restores the variables of an imported meta graph, and runs its main op. `element` finds what it names."""
    if saver is not None:
        saver.restore(sess, variables_prefix(directory))
    collections = meta.collection_def
    names = [
        name
        for key in (MAIN_OP_KEY, LEGACY_INIT_OP_KEY)
        if key in collections
        for name in collections[key].node_list.value
    ]
    if INIT_OP_SIGNATURE_KEY in meta.signature_def:
        names = [info.name for info in meta.signature_def[INIT_OP_SIGNATURE_KEY].outputs.values()]
    if names:
        meta_graph.refuse_writing(main_op := element(names[0]))
        sess.run(main_op, {element(name): path for name, path in asset_paths(meta, directory).items()})


def asset_paths(meta: Any, directory: str) -> dict[str, bytes]:
    """For each tensor that holds the path of an asset, where that file is now."""
    packed = meta.collection_def[ASSETS_KEY].any_list.value if ASSETS_KEY in meta.collection_def else []
    assets = meta.asset_file_def or [parse_binary(messages.AssetFileDef, each.value, "an asset") for each in packed]
    return {x.tensor_info.name: os.fsencode(paths.join(directory, ASSETS_DIRECTORY, x.filename)) for x in assets}


# Saving


@export("saved_model.Builder", "saved_model.SavedModelBuilder", "saved_model.builder.SavedModelBuilder")
class SavedModelBuilder:
    """Writes a SavedModel to a directory that is new or empty. The first meta graph brings the variables."""

    def __init__(self, export_dir: files.Path) -> None:
        self._directory = os.fsdecode(export_dir)
        self._model = messages.SavedModel(saved_model_schema_version=SAVED_MODEL_SCHEMA_VERSION)
        if files.exists(export_dir) and files.listdir(export_dir):
            raise AssertionError(f"Export directory already exists, and isn't empty: {self._directory}")
        files.makedirs(export_dir)

    def add_meta_graph_and_variables(
        self,
        sess: Any,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        assets_collection: Iterable[Tensor] | None = None,
        legacy_init_op: Operation | None = None,
        clear_devices: bool = False,
        main_op: Operation | None = None,
        strip_default_attrs: bool = False,
        saver: Saver | None = None,
    ) -> None:
        """Saves the session's variables, and adds its graph."""
        if self._model.meta_graphs:
            raise AssertionError("The variables have been saved already. Use `add_meta_graph()` for further graphs.")
        with sess.graph.as_default():
            saver = saver or Saver(sharded=True, allow_empty=True)
            files.makedirs(paths.dirname(prefix := variables_prefix(self._directory)))
            saver.save(sess, prefix, write_meta_graph=False, write_state=False)
            main_op = main_op or legacy_init_op
            self._add(tags, signature_def_map, assets_collection, main_op, clear_devices, strip_default_attrs, saver)

    def add_meta_graph(
        self,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        assets_collection: Iterable[Tensor] | None = None,
        legacy_init_op: Operation | None = None,
        clear_devices: bool = False,
        main_op: Operation | None = None,
        strip_default_attrs: bool = False,
        saver: Saver | None = None,
    ) -> None:
        """Adds the default graph, which shares the variables that have been saved."""
        if not self._model.meta_graphs:
            raise AssertionError("The variables have not been saved yet. Use `add_meta_graph_and_variables()` first.")
        saver, main_op = saver or Saver(sharded=True, allow_empty=True), main_op or legacy_init_op
        self._add(tags, signature_def_map, assets_collection, main_op, clear_devices, strip_default_attrs, saver)

    def _add(
        self,
        tags: Iterable[str],
        signatures: Mapping[str, Any] | None,
        assets: Iterable[Tensor] | None,
        main_op: Operation | None,
        clear_devices: bool,
        strip_default_attrs: bool,
        saver: Saver,
    ) -> None:
        if not isinstance(main_op, Operation | None):
            raise TypeError(f"main_op needs to be an Operation: {main_op!r}")
        meta = saver.export_meta_graph(clear_devices=clear_devices, strip_default_attrs=strip_default_attrs)
        meta.meta_info_def.tags.extend([tags] if isinstance(tags, str) else tags)
        for key, signature in (signatures or {}).items():
            for info in (*signature.inputs.values(), *signature.outputs.values()):
                if not info.WhichOneof("encoding") or not info.dtype:
                    raise AssertionError(f"Each TensorInfo of the signature '{key}' needs a name and a dtype: {info}")
            meta.signature_def[key].CopyFrom(signature)
        if main_op is not None:
            meta.collection_def[MAIN_OP_KEY].node_list.value[:] = [main_op.name]
        assets = list(assets or ())
        if assets:
            meta.collection_def[ASSETS_KEY].ClearField("any_list")
        for tensor in assets:
            asset = messages.AssetFileDef(filename=self._copy_asset(tensor), tensor_info={"name": tensor.name})
            meta.collection_def[ASSETS_KEY].any_list.value.add().Pack(asset)
        self._model.meta_graphs.append(meta)

    def _copy_asset(self, tensor: Tensor) -> str:
        """Copies the file whose path a constant holds, and gives its name among the assets."""
        is_constant = isinstance(tensor, Tensor) and tensor.op.type == "Const" and tensor.shape.rank == 0
        if not is_constant or tensor.dtype.name != "string":
            raise TypeError(f"An asset must be a constant string that holds a path, not {tensor!r}")
        source, folder = os.fsdecode(tensor.op.attrs["value"].item()), paths.join(self._directory, ASSETS_DIRECTORY)
        name, number = os.path.basename(source), 0
        files.makedirs(folder)
        while files.exists(target := paths.join(folder, name)) and files.read_bytes(target) != files.read_bytes(source):
            number += 1
            name = f"{os.path.basename(source)}_{number}"
        files.copy(source, target)
        return name

    def save(self, as_text: bool = False) -> bytes:
        """Writes the main file, which completes the SavedModel, and gives its path."""
        write_message(self._model, path := paths.join(self._directory, _FILENAMES[bool(as_text)]), as_text)
        return os.fsencode(path)


@export("saved_model.simple_save")
def simple_save(
    session: Any,
    export_dir: files.Path,
    inputs: Mapping[str, Any],
    outputs: Mapping[str, Any],
    legacy_init_op: Operation | None = None,
) -> None:
    """Writes a SavedModel with the tag "serve" and one signature, from `inputs` to `outputs`."""
    signatures = {DEFAULT_SERVING_SIGNATURE_DEF_KEY: predict_signature_def(inputs, outputs)}
    builder, assets = SavedModelBuilder(export_dir), session.graph.get_collection(GraphKeys.ASSET_FILEPATHS)
    builder.add_meta_graph_and_variables(session, [SERVING], signatures, assets, legacy_init_op, clear_devices=True)
    builder.save()


export_names(
    __name__,
    "ASSETS_DIRECTORY ASSETS_KEY LEGACY_INIT_OP_KEY MAIN_OP_KEY SAVED_MODEL_FILENAME_PB"
    " SAVED_MODEL_FILENAME_PBTXT SAVED_MODEL_SCHEMA_VERSION VARIABLES_DIRECTORY VARIABLES_FILENAME",
    "saved_model.constants",
)
export_names(__name__, "GPU SERVING TPU TRAINING", "saved_model.tag_constants")
