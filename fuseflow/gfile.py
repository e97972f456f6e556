"""`tf.gfile`: the functions of `tf.io.gfile`, under their earlier names and with their earlier keywords."""

from __future__ import annotations

from collections.abc import Iterator as _Iterator

from fuseflow.formats import file_system as _system
from fuseflow.formats import files as _files
from fuseflow.formats.files import Path as _Path
from fuseflow.namespaces import late_names as _late_names

GFile = FastGFile = Open = _system.GFile


def Copy(oldpath: _Path, newpath: _Path, overwrite: bool = False) -> None:
    _system.copy(oldpath, newpath, overwrite)


def DeleteRecursively(dirname: _Path) -> None:
    _files.rmtree(dirname)


def Exists(filename: _Path) -> bool:
    return _files.exists(filename)


def Glob(filename: _Path | list[_Path]) -> list[str]:
    return _system.glob(filename)


def IsDirectory(dirname: _Path) -> bool:
    return _files.isdir(dirname)


def ListDirectory(dirname: _Path) -> list[str]:
    return _files.listdir(dirname)


def MakeDirs(dirname: _Path) -> None:
    _files.makedirs(dirname)


def MkDir(dirname: _Path) -> None:
    _files.mkdir(dirname)


def Remove(filename: _Path) -> None:
    _files.remove(filename)


def Rename(oldname: _Path, newname: _Path, overwrite: bool = False) -> None:
    _system.rename(oldname, newname, overwrite)


def Stat(filename: _Path) -> _files.FileStatistics:
    return _files.stat(filename)


def Walk(top: _Path, in_order: bool = True) -> _Iterator[tuple[str, list[str], list[str]]]:
    return _system.walk(top, in_order)


__getattr__ = _late_names(__name__)
