import html
import re

import fuseflow as tf
from fuseflow.tools.display.notebook import MAX_LINES, TimeRow, ir_html, profile_html, trace_html


def text_of(markup):
    return html.unescape(re.sub("<style>.*</style>|<[^>]*>", "", markup, flags=re.DOTALL))


def test_highlighting_keeps_the_text_of_the_ir(markup):
    x = tf.placeholder(tf.string, [2])
    ir = tf.compile(tf.equal(x, markup), x).stages().ir
    assert "<img" in ir and text_of(ir._repr_html_()) == ir.rstrip()


def test_a_long_listing_says_what_it_leaves_out():
    assert text_of(ir_html("return\n" * (MAX_LINES + 5))).endswith("and 5 more lines, which print() shows")


def test_only_the_passes_that_changed_something_unfold():
    x = tf.placeholder(tf.float32, [4])
    shown = tf.compile(tf.exp(x) + tf.exp(x), x).stages().diffs._repr_html_()
    assert re.findall(r"<summary>pass \d+, (\w+)", shown) == ["merge_duplicates", "fuse"]
    assert all(name in shown for name in tf.compiler.default_passes())


def test_strings_stay_text_in_traces_and_profiles(markup):
    assert text_of(trace_html(f"=== {markup}\n+{markup}\n=== {markup}\n")).count(markup) == 3
    row = TimeRow(None, 1.0, [markup, markup], [markup])
    assert text_of(profile_html([markup], [markup], [row], markup)).count(markup) == 6
