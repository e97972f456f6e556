import pytest


@pytest.mark.parametrize("words", ["dump model.o -o", "profile model.o --trace", "export model.o -o"])
@pytest.mark.parametrize("output", ["model.o", "run/../model.o", "file://{}/model.o"])
def test_no_command_writes_over_its_model(files, command, words, output):
    (files / "model.o").write_bytes(model := (files / "frozen.pb").read_bytes())
    status, text = command(f"{words} {output.format(files)}")
    assert status == 1 and "would replace model.o" in text and (files / "model.o").read_bytes() == model


def test_an_earlier_output_is_replaced(files, command):
    (files / "graph.txt").write_text("old")
    assert command("dump frozen.pb --stage graph -o graph.txt")[0] == 0
    assert "Placeholder" in (files / "graph.txt").read_text()


def test_a_feed_in_json_may_have_a_byte_order_mark(files, command):
    assert command("predict frozen.pb --feed x=\ufeff[[1,10]]") == (0, "y: float32 [1, 2] [[ 2. 30.]]")
