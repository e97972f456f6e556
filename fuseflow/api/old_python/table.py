"""What Python and its libraries have dropped since TensorFlow 1.15, and the import hook that puts it back.

Every Python under `fuseflow run` loads this file by its path as it starts, so it imports neither fuseflow nor a
library. A library is amended when the program imports it, and only where it lacks a name or would raise an error.
"""

from __future__ import annotations

import functools
import importlib.machinery
import os
import sys
from types import ModuleType

TYPE_CHECKING = False  # importing `typing` would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_OURS = "fuseflow.api.old_python"


def _from(module: str, names: str) -> dict[str, str]:
    """Entries for names that `module` has. `old=new` is one that it has under another name."""
    return {word.partition("=")[0]: f"{module}:{word.rpartition('=')[2]}" for word in names.split()}


# For each module, its dropped names and where to find them now. They are looked up at their first use.
NAMES: dict[str, dict[str, str]] = {
    "base64": _from("base64", "decodestring=decodebytes encodestring=encodebytes"),
    "cgi": _from("urllib.parse", "parse_qs parse_qsl") | _from(f"{_OURS}.functions", "escape"),
    "collections": _from(
        "collections.abc",
        "AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator"
        " Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence MutableSet"
        " Reversible Sequence Set Sized ValuesView",
    ),
    "configparser": _from("configparser", "SafeConfigParser=ConfigParser"),
    "fractions": _from(f"{_OURS}.functions", "gcd"),
    "inspect": _from(f"{_OURS}.functions", "ArgSpec getargspec"),
    "time": _from("time", "clock=process_time"),
    "numpy": {
        **_from("builtins", "bool complex float int object str unicode=str alen=len"),
        **_from("numpy", "Inf=inf Infinity=inf PINF=inf infty=inf NAN=nan NaN=nan alltrue=all sometrue=any"),
        **_from("numpy", "product=prod cumproduct=cumprod round_=round row_stack=vstack mat=asmatrix trapz=trapezoid"),
        **_from("numpy", "bool8=bool_ float_=float64 complex_=complex128 cfloat=complex128 longfloat=longdouble"),
        **_from("numpy", "string_=bytes_ unicode_=str_ int0=intp uint0=uintp typeDict=sctypeDict"),
        **_from("numpy.exceptions", "AxisError ComplexWarning RankWarning VisibleDeprecationWarning"),
        **_from(f"{_OURS}.functions", "NINF asfarray asscalar cast in1d msort"),
        "math": "math:",
        "warnings": "warnings:",
    },
    "scipy": {
        **_from(
            "numpy",
            "abs absolute all allclose amax amin angle any arange argmax argmin argsort array asarray ceil clip"
            " concatenate conj cos cumsum diag dot e exp eye float32 float64 floor hstack identity imag inf int32"
            " int64 interp isnan linspace log log10 log2 matrix maximum mean median meshgrid minimum nan ndarray"
            " newaxis ones pi poly1d polyfit polyval prod random real reshape shape sin sort sqrt std sum tanh"
            " transpose uint8 var vstack where zeros zeros_like",
        ),
        **_from("numpy.random", "rand randn"),
        "misc": "scipy.misc:",
    },
    "scipy.integrate": _from("scipy.integrate", "cumtrapz=cumulative_trapezoid simps=simpson trapz=trapezoid"),
    "scipy.linalg": _from("numpy", "kron tri tril triu") | _from("scipy.linalg", "pinv2=pinv"),
    "scipy.misc": {
        **_from(f"{_OURS}.images", "bytescale fromimage imread imresize imrotate imsave toimage"),
        **_from("scipy.special", "comb factorial factorial2 factorialk logsumexp"),
    },
    "scipy.ndimage": _from(f"{_OURS}.images", "imread"),
    "scipy.signal": _from(
        "scipy.signal.windows",
        "barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop gaussian"
        " general_gaussian hamming hann hanning=hann kaiser nuttall parzen triang tukey",
    ),
    "PIL.Image": _from("PIL.Image", "ANTIALIAS=LANCZOS CUBIC=BICUBIC LINEAR=BILINEAR"),
    "networkx": _from("networkx", "adj_matrix=adjacency_matrix from_numpy_matrix=from_numpy_array")
    | _from("networkx", "from_scipy_sparse_matrix=from_scipy_sparse_array"),
    "sklearn.externals": {"joblib": "joblib:", "six": "six:"},
}

# Modules that have gone or are going, and where their contents are now. `imp` and `distutils` come from back-ports.
MODULES: dict[str, str | None] = {
    "scipy.misc": None,
    **dict.fromkeys(
        (f"scipy.ndimage.{name}" for name in ("filters", "fourier", "interpolation", "measurements", "morphology")),
        "scipy.ndimage",
    ),
    **dict.fromkeys((f"scipy.sparse.{name}" for name in ("base", "coo", "csc", "csr", "dok", "lil")), "scipy.sparse"),
    **dict.fromkeys(
        (
            f"scipy.sparse.linalg.{name}"
            for name in ("dsolve", "eigen", "eigen.arpack", "eigen.arpack.arpack", "isolve")
        ),
        "scipy.sparse.linalg",
    ),
    "scipy.stats.stats": "scipy.stats",
    "sklearn.datasets.samples_generator": "sklearn.datasets",
    "sklearn.externals.joblib": "joblib",
    "sklearn.externals.six": "six",
    "sklearn.metrics.classification": "sklearn.metrics",
    "sklearn.preprocessing.data": "sklearn.preprocessing",
    "sklearn.preprocessing.label": "sklearn.preprocessing",
}


def _text_size(draw: Any, text: str, *args: Any, **kwargs: Any) -> tuple[int, int]:
    return draw.textbbox((0, 0), text, *args, **kwargs)[2:]


# For each module, the methods that its classes have dropped.
METHODS: dict[str, dict[str, Any]] = {
    "array": {"array.tostring": lambda self: self.tobytes(), "array.fromstring": lambda self, s: self.frombytes(s)},
    "threading": {"Thread.isAlive": lambda self: self.is_alive()},
    "xml.etree.ElementTree": {
        "Element.getchildren": lambda self: list(self),
        **dict.fromkeys(
            ("Element.getiterator", "ElementTree.getiterator"), lambda self, tag=None: list(self.iter(tag))
        ),
    },
    "numpy": dict.fromkeys(("ndarray.tostring", "generic.tostring"), lambda self, order="C": self.tobytes(order)),
    "scipy.sparse": {"spmatrix.A": property(lambda self: self.toarray())},
    "PIL.ImageDraw": {"ImageDraw.textsize": _text_size},
    "PIL.ImageFont": dict.fromkeys(
        ("FreeTypeFont.getsize", "ImageFont.getsize"), lambda self, text: self.getbbox(text)[2:]
    ),
    "h5py": {"Dataset.value": property(lambda self: self[()]), "File.fid": property(lambda self: self.id)},
}


def _with_ragged_lists(make: Any) -> Any:
    """Lets `make` give an array of objects for ragged lists, and copy in spite of `copy=False`.

    Installed libraries, which may rely on the errors, still get them.
    """

    def lenient(*args: Any, **kwargs: Any) -> Any:
        try:
            return make(*args, **kwargs)
        except ValueError as error:
            if _is_library(sys._getframe(1).f_globals):
                raise
            if "inhomogeneous" in str(error) and len(args) < 2 and kwargs.get("dtype") is None:
                kwargs["dtype"] = object
            elif kwargs.get("copy") is not False:
                raise
        if kwargs.get("copy") is False:
            del kwargs["copy"]
        return make(*args, **kwargs)

    return lenient


def _is_library(names: dict[str, Any]) -> bool:
    package, folders = names.get("__name__", "").partition(".")[0], (names.get("__file__") or "").split(os.sep)
    return package == "fuseflow" or "site-packages" in folders or "dist-packages" in folders


def _with_binary_mode(from_text: Any) -> Any:
    def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "", **kwargs: Any) -> Any:
        if sep:
            return from_text(string, dtype, count, sep=sep, **kwargs)
        data = string.encode() if isinstance(string, str) else string
        return sys.modules["numpy"].frombuffer(data, dtype, count, **kwargs).copy()

    return fromstring


def _with_any_iterable(join: Any) -> Any:
    def lenient(*args: Any, **kwargs: Any) -> Any:
        if args and not hasattr(args[0], "__getitem__") and hasattr(args[0], "__iter__"):
            args = list(args[0]), *args[1:]
        return join(*args, **kwargs)

    return lenient


def _with_default_loader(load: Any) -> Any:
    """The default of that time ran any code that a file named. This one reads plain data and tuples only."""

    @functools.cache
    def default() -> Any:
        loader: Any = type("DataLoader", (sys.modules["yaml"].SafeLoader,), {})
        loader.add_constructor("tag:yaml.org,2002:python/tuple", lambda own, node: tuple(own.construct_sequence(node)))
        return loader

    return lambda stream, Loader=None: load(stream, Loader or default())


class _DecodableText(str):
    """For code that expects the bytes of h5py 2, and is still a string for code that does not."""

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return self.encode("utf-8", "surrogateescape").decode(encoding, errors)


def _user_of_h5py() -> tuple[str, Any]:
    """The package that has called h5py, and its frame."""
    frame: Any = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("h5py.", "collections.abc")):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "").partition(".")[0], frame


def _decodes(code: Any) -> bool:
    return "decode" in code.co_names or any(_decodes(inner) for inner in code.co_consts if type(inner) is type(code))


def _with_text_to_decode(read: Any) -> Any:
    """h5py 2 read attributes as bytes. Keras gets those, and a program's function that calls `decode` can do so."""

    def getitem(attributes: Any, name: Any) -> Any:
        value, (package, frame), np = read(attributes, name), _user_of_h5py(), sys.modules["numpy"]
        are_texts = isinstance(value, np.ndarray) and all(type(item) is str for item in value.flat)
        if package == "keras":
            if isinstance(value, str):
                was_bytes = attributes.get_id(name).dtype.metadata["vlen"] is bytes
                return value.encode("utf-8", "surrogateescape") if was_bytes else _DecodableText(value)
            if are_texts:  # an empty array too, whose truth Keras would otherwise ask for
                return np.array([item.encode("utf-8", "surrogateescape") for item in value.flat], "S")
        elif not _is_library(frame.f_globals) and _decodes(frame.f_code):
            if isinstance(value, str):
                return _DecodableText(value)
            if are_texts:
                value.flat = np.array([_DecodableText(item) for item in value.flat], object)
        return value

    return getitem


def _with_names_of_fixed_length(write: Any) -> Any:
    """Writes Keras's lists of names as h5py 2 did, since with that h5py Keras can read no others."""

    def setitem(attributes: Any, name: Any, value: Any) -> None:
        if isinstance(value, _DecodableText):
            value = str(value)
        elif isinstance(value, list) and _user_of_h5py()[0] == "keras" and all(type(x) is bytes for x in value):
            value = sys.modules["numpy"].asarray(value)
        write(attributes, name, value)

    return setitem


def _with_new_files_in_memory(start: Any) -> Any:
    """Given no mode, h5py 2 made a file that it could not open. Now that is done only if nothing goes to disk."""

    def init(file: Any, name: Any, mode: str | None = None, *args: Any, **kwargs: Any) -> None:
        try:
            start(file, name, mode or "r", *args, **kwargs)
        except OSError:
            if mode or kwargs.get("driver") != "core" or kwargs.get("backing_store", True):
                raise
            start(file, name, "w", *args, **kwargs)

    return init


def _adapted(function: Any) -> Any:
    """A function of tf2onnx, as the one of its name in libraries/converting/adapters.py calls it."""

    def adapted(*args: Any, **kwargs: Any) -> Any:
        adapters = importlib.import_module("fuseflow.libraries.converting.adapters")
        return getattr(adapters, function.__name__)(function, *args, **kwargs)

    return adapted


# For each module, the functions that refuse what they once took, and what makes them take it again.
WRAPPED: dict[str, dict[str, Callable[[Any], Any]]] = {
    "numpy": {
        **dict.fromkeys(("array", "asarray"), _with_ragged_lists),
        **dict.fromkeys(("column_stack", "dstack", "hstack", "stack", "vstack"), _with_any_iterable),
        "fromstring": _with_binary_mode,
    },
    "yaml": {"load": _with_default_loader, "load_all": _with_default_loader},
    "h5py": {
        "AttributeManager.__getitem__": _with_text_to_decode,
        "AttributeManager.__setitem__": _with_names_of_fixed_length,
        "File.__init__": _with_new_files_in_memory,
    },
    "tf2onnx.tfonnx": {"graphs_from_tf": _adapted, "infer_shape": _adapted},
    "tf2onnx.rewriter.loop_rewriter_base": {"LoopRewriterBase.run_internal": _adapted},
    "tf2onnx.tf_loader": {"freeze_session": _adapted},
}

AMENDED = {*NAMES, *MODULES, *METHODS, *WRAPPED}


def is_wanted() -> bool:
    return os.getenv("FUSEFLOW_OLD_PYTHON") != "0"


def replacement(module: str, name: str) -> Any:
    """What stands for a name that a module has dropped. Raises AttributeError if nothing does."""
    if place := NAMES.get(module, {}).get(name):
        source, _, new = place.partition(":")
    elif f"{module}.{name}" in MODULES:
        source, new = f"{module}.{name}", ""
    elif (successor := MODULES.get(module)) and not name.startswith("__"):
        source, new = successor, name
    else:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    try:
        found = importlib.import_module(source)
    except ModuleNotFoundError as error:
        raise AttributeError(f"{module}.{name} needs the module {error.name!r}") from None
    return getattr(found, new) if new else found


def _amend(module: ModuleType) -> None:
    own, name = vars(module), module.__name__
    if name in NAMES or name in MODULES:
        own["__getattr__"] = _lookup(own, own.get("__getattr__"))
    if any(other.startswith(f"{name}.") for other in MODULES):
        own.setdefault("__path__", [])  # or an import would not look for modules inside it
    for place, method in METHODS.get(name, {}).items():
        owner, _, attribute = place.partition(".")
        if owner in own and not hasattr(own[owner], attribute):  # a program's own file may have a library's name
            _add_method(own[owner], attribute, method)
    for place, wrap in WRAPPED.get(name, {}).items():
        owner, _, attribute = place.rpartition(".")
        if (owner or attribute) in own:
            holder = own[owner] if owner else module
            function = getattr(holder, attribute)
            setattr(holder, attribute, functools.wraps(function)(wrap(function)))


def _lookup(own: dict[str, Any], earlier: Any) -> Callable[[str], Any]:
    def get(name: str) -> Any:
        # A listed name comes first, since NumPy warns as it refuses some.
        if earlier is not None and name not in NAMES.get(own["__name__"], ()):
            try:
                return earlier(name)
            except AttributeError:
                if own["__name__"] not in MODULES:
                    raise
        return own.setdefault(name, replacement(own["__name__"], name))

    return get


def _add_method(owner: type, name: str, method: Any) -> None:
    try:
        setattr(owner, name, method)
    except TypeError:  # a class written in C, whose dictionary can be reached only behind its read-only view
        import ctypes
        import gc

        gc.get_referents(vars(owner))[0][name] = method
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


class _AmendingLoader:
    """Loads a module as its own loader does, or makes it empty if it has gone, and then amends it."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def create_module(self, spec: Any) -> ModuleType | None:
        return self.loader and self.loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        if self.loader is not None:
            self.loader.exec_module(module)
        elif successor := MODULES[module.__name__]:
            module.__all__ = [name for name in dir(importlib.import_module(successor)) if name[0] != "_"]
        _amend(module)


class OldPythonFinder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name not in AMENDED:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in later)), None)
        if spec is None and name in MODULES:
            spec = importlib.machinery.ModuleSpec(name, None)
        elif spec is None or spec.loader is None:
            return spec
        spec.loader = _AmendingLoader(spec.loader)  # type: ignore[assignment]
        return spec


def put_back() -> None:
    """Amends the modules that are loaded, and from now on those that are imported."""
    if is_wanted() and not any(isinstance(finder, OldPythonFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, OldPythonFinder())
        for name in AMENDED & set(sys.modules):
            _amend(sys.modules[name])
