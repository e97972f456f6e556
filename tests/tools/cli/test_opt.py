import pytest

TEXT = """module(%0: f32[2]) {
  %1: f32[2] = exp %0
  %2: f32[2] = exp %0
  %3: f32[2] = host %2, function="mine"
  return %1, %3
}
"""


@pytest.fixture
def opt(tmp_path, command):
    def run(words, text=TEXT):
        (tmp_path / "step.ir").write_text(text)
        return command(f"opt {tmp_path / 'step.ir'} {words}")

    return run


def test_no_passes_give_the_input(opt):
    assert opt("") == (0, " ".join(TEXT.split()))


def test_passes_run_in_the_order_given(opt):
    assert opt("--passes merge_duplicates")[1].count("exp") == 1
    assert opt("--passes remove_dead_code,fuse")[1].count("exp") == 2
    assert "- %2: f32[2] = exp %0" in opt("--passes default --diff")[1]


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        ("--passes fold", TEXT, "no pass 'fold'. The passes are simplify"),
        ("", TEXT.replace("exp", "expo"), "step.ir: line 2"),
        ("", TEXT.replace("%1: f32[2]", "%1: f32[3]"), "step.ir: "),
        ("", TEXT.replace("exp %0", "constant ...", 1), "--constants"),
    ],
)
def test_faults_are_named(opt, words, text, message):
    status, output = opt(words, text)
    assert status == 1 and message in output


def test_text_of_the_first_format_that_compares_strings_opens(opt):
    text = "module(%0: str[3], %1: str[3]) {\n  %2: bool[3] = equal %0, %1\n  return %2\n}"
    status, output = opt("--passes default", text)
    assert status == 0 and "= equal" in output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_may_have_a_byte_order_mark(tmp_path, command, encoding):
    (path := tmp_path / "step.ir").write_text(TEXT, encoding)
    assert command(f"opt {path}") == command(f"dump {path} --stage ir") == (0, " ".join(TEXT.split()))
