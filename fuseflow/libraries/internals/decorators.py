"""`tf_decorator`, `tf_inspect`, `tf_contextlib` and `tf_export`: what programs copy from TensorFlow's own source."""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
import sys
from collections import namedtuple
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from fuseflow.exports import export, export_names

ArgSpec = namedtuple("ArgSpec", "args varargs keywords defaults")
FullArgSpec = inspect.FullArgSpec
contextmanager = contextlib.contextmanager


@export("python.util.tf_decorator.TFDecorator")
class TFDecorator:
    """A wrapper that can tell what it wraps, and with which parameters it should be seen."""

    def __init__(
        self, decorator_name: str, target: Any, decorator_doc: str = "", decorator_argspec: Any = None
    ) -> None:
        self.decorated_target, self.decorator_name = target, decorator_name
        self.decorator_doc, self.decorator_argspec = decorator_doc, decorator_argspec
        vars(self).update(
            (name, getattr(target, name)) for name in ("__name__", "__qualname__") if hasattr(target, name)
        )
        self.__doc__ = decorator_doc or getattr(target, "__doc__", None) or ""

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self.decorated_target.__get__(instance, owner)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.decorated_target(*args, **kwargs)


@export("python.util.tf_decorator.make_decorator")
def make_decorator(
    target: Any,
    decorator_func: Any,
    decorator_name: str | None = None,
    decorator_doc: str = "",
    decorator_argspec: Any = None,
) -> Any:
    """`decorator_func`, made to look like the `target` that it wraps."""
    name = decorator_name or sys._getframe(1).f_code.co_name
    record = TFDecorator(name, target, decorator_doc, decorator_argspec)
    for key, value in getattr(target, "__dict__", {}).items():
        vars(decorator_func).setdefault(key, value)
    functools.update_wrapper(decorator_func, target, updated=())
    decorator_func._tf_decorator, decorator_func.__doc__ = record, record.__doc__
    return decorator_func


@export("python.util.tf_decorator.unwrap")
def unwrap(maybe_tf_decorator: Any) -> tuple[list[TFDecorator], Any]:
    """The decorators from the outside in, and what the innermost wraps."""
    decorators, target = [], maybe_tf_decorator
    while isinstance(found := target if isinstance(target, TFDecorator) else _record(target), TFDecorator):
        decorators.append(found)
        target = found.decorated_target
    return decorators, target


def _record(function: Any) -> Any:
    return getattr(function, "_tf_decorator", None)


@export("python.util.tf_inspect.getfullargspec")
def getfullargspec(obj: Any) -> FullArgSpec:
    """The parameters of what `obj` wraps. Those of a class or a bound method begin with `self`."""
    decorators, target = unwrap(obj)
    stated = next((each.decorator_argspec for each in decorators if each.decorator_argspec), None)
    if stated is not None:
        return stated if hasattr(stated, "varkw") else FullArgSpec._make([*stated, [], None, {}])
    if inspect.isclass(target):
        target = target.__init__
    # Where TensorFlow wraps one of its functions with `make_decorator`, we use `functools.wraps`.
    return inspect.getfullargspec(inspect.unwrap(target) if _is_ours(target) else target)


def _is_ours(function: Any) -> bool:
    return getattr(function, "__globals__", {}).get("__name__", "").startswith("fuseflow.")


@export("python.util.tf_inspect.getargspec")
def getargspec(obj: Any) -> ArgSpec:
    """The same in Python 2's form. The keywords that a partial binds become defaults."""
    if not isinstance(obj, functools.partial):
        return ArgSpec(*getfullargspec(obj)[:4])
    args, varargs, keywords, defaults = getargspec(obj.func)
    known = dict(zip(reversed(args), reversed(defaults or ()))) | obj.keywords
    args = args[len(obj.args) :]
    last = args[next((i for i, name in enumerate(args) if name in known), len(args)) :]
    if missing := [name for name in last if name not in known]:
        raise ValueError(f"The parameters {missing} have no default, but follow one that has")
    return ArgSpec(args, varargs, keywords, tuple(known[name] for name in last) or None)


@export("python.util.function_utils.fn_args")
def fn_args(fn: Callable[..., Any]) -> tuple[str, ...]:
    """The names of the parameters that a caller can still give by position."""
    if isinstance(fn, functools.partial):
        return tuple(name for name in fn_args(fn.func)[len(fn.args) :] if name not in fn.keywords)
    if not (inspect.isroutine(fn) or inspect.isclass(fn)):
        fn = fn.__call__  # type: ignore[operator]
    names = getfullargspec(fn).args
    return tuple(names[1:] if inspect.ismethod(fn) else names)


@export("python.util.function_utils.has_kwargs")
def has_kwargs(fn: Callable[..., Any]) -> bool:
    if not callable(fn):
        raise TypeError(f"has_kwargs needs something callable, not {fn!r}")
    return getfullargspec(fn.func if isinstance(fn, functools.partial) else fn).varkw is not None


def _through_decorators(function: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(function)(lambda obj, *args, **kwargs: function(unwrap(obj)[1], *args, **kwargs))


_UNWRAPPING = (
    "getcallargs getfile getsource getsourcefile getsourcelines isbuiltin isclass isfunction isgenerator ismethod"
    " ismodule isroutine"
)
_PLAIN = "currentframe getdoc getframeinfo getmembers getmodule getmro isframe stack"
globals().update({name: _through_decorators(getattr(inspect, name)) for name in _UNWRAPPING.split()})
globals().update({name: getattr(inspect, name) for name in _PLAIN.split()})
export_names(__name__, f"ArgSpec FullArgSpec {_UNWRAPPING} {_PLAIN}", "python.util.tf_inspect")
export_names(__name__, "contextmanager", "python.util.tf_contextlib")


@export("python.util.lazy_loader.LazyLoader")
class LazyLoader(ModuleType):
    """Stands for the module `name` until it is used, which puts that in its place among the parent's globals."""

    def __init__(self, local_name: str, parent_module_globals: dict[str, Any], name: str, warning: Any = None) -> None:
        super().__init__(name)
        self._local_name, self._parent_module_globals = local_name, parent_module_globals

    def _load(self) -> ModuleType:
        module = self._parent_module_globals[self._local_name] = importlib.import_module(self.__name__)
        return module

    def __getattr__(self, item: str) -> Any:
        return getattr(self._load(), item)

    def __dir__(self) -> list[str]:
        return dir(self._load())


def tf_export(*names: str, **options: Any) -> Callable[[Any], Any]:
    """Marks a definition for TensorFlow's generator of its API, and so does nothing in a program."""
    return lambda definition: definition


export_names(__name__, "tf_export estimator_export=tf_export keras_export=tf_export", "python.util.tf_export")


@export("python.util.all_util.remove_undocumented")
def remove_undocumented(
    module_name: str, allowed_exception_list: Iterable[str] | None = None, doc_string_modules: Any = None
) -> None:
    """Deletes the public names of a module but those that are allowed, or that a docstring lists as `@@name`."""
    names = vars(sys.modules[module_name])
    kept = {*make_all(module_name, doc_string_modules), *(allowed_exception_list or ())}
    for name in [name for name in names if name[0] != "_" and name not in kept]:
        del names[name]


@export("python.util.all_util.make_all")
def make_all(module_name: str, doc_string_modules: Any = None) -> list[str]:
    """The names of a module that the docstrings list as `@@name`."""
    module = sys.modules[module_name]
    words = (word for each in doc_string_modules or [module] for word in (each.__doc__ or "").split())
    return [word[2:] for word in dict.fromkeys(words) if word.startswith("@@") and hasattr(module, word[2:])]
