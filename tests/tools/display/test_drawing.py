import re
from xml.etree import ElementTree

import pytest

from fuseflow.tools.display.drawing import draw

SVG = "{http://www.w3.org/2000/svg}"
DOT_STRING = r'"(?:[^"\\]|\\.)*"'


def fills(svg):
    boxes = (group for group in ElementTree.fromstring(svg).iter(f"{SVG}g") if "id" in group.attrib)
    return {box.findtext(f"{SVG}text"): box.find(f"{SVG}rect").get("fill") for box in boxes}


def test_ops_of_one_kernel_share_a_colour(model_ops):
    ops = [op for op in model_ops if op.name.startswith("hidden/")]
    colours = fills(draw(ops, "svg", kernels={"hidden/MatMul": [0], "hidden/BiasAdd": [1], "hidden/Relu": [1]}))
    assert colours["BiasAdd"] == colours["Relu"] not in (colours["MatMul"], colours["kernel"])
    assert colours["kernel"] == "#fff" != colours["MatMul"]


def test_without_kernels_devices_give_the_colours(model_ops):
    svg = draw(model_ops, "svg", depth=0, devices={"x": "/device:GPU:0"})
    assert fills(svg)["x"] == fills(svg)["hidden"] != fills(svg)["logits"] != "#fff"
    assert {"/device:GPU:0", "/device:CPU:0"} <= set(ElementTree.fromstring(svg).itertext())


def test_boxes_have_dots_only_if_there_are_several_devices(model_ops):
    def dots(devices):
        return len(ElementTree.fromstring(draw(model_ops, "svg", devices=devices)).findall(f".//*[@id]/{SVG}circle"))

    assert dots({}) > 0 == dots({op.name: "/device:CPU:0" for op in model_ops})


def test_strings_stay_text_in_svg(marked_up_ops, markup):
    picture = ElementTree.fromstring(draw(marked_up_ops, "svg", title=markup).encode())
    tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert tags <= {"svg", "title", "style", "defs", "marker", "g", "path", "rect", "circle", "text"}
    texts = list(picture.itertext())
    assert texts.count(markup) == 2 and '<b>&"' in texts and r"<i>\x00\udc80 string[]" in texts


def test_strings_stay_text_in_dot(marked_up_ops, markup):
    dot = draw(marked_up_ops, "dot", title=markup).encode().decode()
    structure = re.sub(DOT_STRING, "", dot)
    assert re.findall(r"\S+ -> \S+", structure) == ["b1 -> b3", "b3 -> b4"]
    assert structure.count("{") == structure.count("}") == 2 and not set(structure) & set('<"\\')
    assert re.sub(r"\\(.)", r"\1", re.search(DOT_STRING, dot)[0][1:-1]).replace("&amp;", "&") == markup


def test_strings_stay_text_in_html(marked_up_ops, markup):
    page = draw(marked_up_ops, title=markup).encode().decode()
    assert page.count("</script>") == 2 and not re.search("<img|<b>", page)


def test_dot_joins_the_edges_of_folded_scopes(model_ops):
    dot = draw([op for op in model_ops if op.name.startswith(("x", "hidden", "logits"))], "dot", depth=0)
    labels = dict(re.findall(r'(b\d+) \[label="(\w+)', dot))
    edges = [(labels[a], labels[b]) for a, b in re.findall(r"(b\d+) -> (b\d+)", dot)]
    assert edges == [("x", "hidden"), ("hidden", "logits")]


@pytest.mark.parametrize("format", ["html", "svg", "dot"])
def test_an_empty_graph_can_be_drawn(format):
    assert "Nothing" in draw([], format, title="Nothing")


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="html or svg or dot, not as 'png'"):
        draw([], "png")
    with pytest.raises(ValueError, match="not -1"):
        draw([], depth=-1)
