"""`tf.gfile`: the functions of `tf.io.gfile`, under their earlier names and with their earlier keywords."""

from __future__ import annotations

from collections.abc import Iterator

from fuseflow.exports import export
from fuseflow.formats import file_system as system
from fuseflow.formats import files
from fuseflow.formats.files import Path

GFile = FastGFile = Open = system.GFile


@export("gfile.Copy")
def Copy(oldpath: Path, newpath: Path, overwrite: bool = False) -> None:
    system.copy(oldpath, newpath, overwrite)


@export("gfile.DeleteRecursively")
def DeleteRecursively(dirname: Path) -> None:
    files.rmtree(dirname)


@export("gfile.Exists")
def Exists(filename: Path) -> bool:
    return files.exists(filename)


@export("gfile.Glob")
def Glob(filename: Path | list[Path]) -> list[str]:
    return system.glob(filename)


@export("gfile.IsDirectory")
def IsDirectory(dirname: Path) -> bool:
    return files.isdir(dirname)


@export("gfile.ListDirectory")
def ListDirectory(dirname: Path) -> list[str]:
    return files.listdir(dirname)


@export("gfile.MakeDirs")
def MakeDirs(dirname: Path) -> None:
    files.makedirs(dirname)


@export("gfile.MkDir")
def MkDir(dirname: Path) -> None:
    files.mkdir(dirname)


@export("gfile.Remove")
def Remove(filename: Path) -> None:
    files.remove(filename)


@export("gfile.Rename")
def Rename(oldname: Path, newname: Path, overwrite: bool = False) -> None:
    system.rename(oldname, newname, overwrite)


@export("gfile.Stat")
def Stat(filename: Path) -> files.FileStatistics:
    return files.stat(filename)


@export("gfile.Walk")
def Walk(top: Path, in_order: bool = True) -> Iterator[tuple[str, list[str], list[str]]]:
    return system.walk(top, in_order)
