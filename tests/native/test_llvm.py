import subprocess
import sys

import pytest

from fuseflow.native import llvm

# Each library finds one free page on this side of a mapping of 3 GiB, and the next on its far side.
LINK_ACROSS_A_LARGE_ARRAY = """
import ctypes, mmap
from fuseflow.native import llvm

text = "define double @f(double %x) {\\n %y = fadd double %x, 1.25\\n ret double %y\\n}"
code = llvm.object_code(text, llvm.host())
libraries = [llvm.Library(code, "f")]
pages = [mmap.mmap(-1, mmap.PAGESIZE) for _ in range(3000)]  # to be unmapped, one by one
first = libraries[0].addresses["f"]
arrays = [mmap.mmap(-1, 3 * 2**30, mmap.MAP_PRIVATE, 0)]
for page in pages[::-37]:
    while ctypes.addressof(ctypes.c_char.from_buffer(filler := mmap.mmap(-1, mmap.PAGESIZE))) > first - 2**31:
        arrays.append(filler)
    page.close()
    libraries.append(llvm.Library(code, "f"))
    assert ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(libraries[-1].addresses["f"])(1) == 2.25
"""


@pytest.mark.skipif(sys.platform != "linux", reason="relies on where Linux puts mappings")
def test_code_finds_its_constants_beside_an_array_of_3_gib():
    subprocess.run([sys.executable, "-c", LINK_ACROSS_A_LARGE_ARRAY], check=True)


def test_windows_gets_code_that_reaches_any_address():
    text = "define double @f(double %x) {\n %y = fadd double %x, 1.25\n ret double %y\n}"
    assert "movabs" in llvm.assembly(text, llvm.Machine("x86_64-pc-windows-msvc", "x86-64"))
