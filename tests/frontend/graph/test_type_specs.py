"""The public type specs, compared with TensorFlow's."""

import pytest
from recording import recorded

import fuseflow as tf

ANSWER = """
def answer(tf, question):
    T, S, I, A = tf.TensorSpec, tf.SparseTensorSpec, tf.IndexedSlicesSpec, tf.TensorArraySpec
    try:
        with tf.Graph().as_default():
            return repr(eval(question, locals()))
    except (TypeError, ValueError) as error:
        return type(error).__name__
"""
QUESTIONS = [
    "T([1, None], name='a'), T(None, 'int32'), S([1]), S(), I([1]), I(None, 'int32', 'int32', 'int64', [3]), A([1])",
    "T([1], name='a') == T([1]), T([None]) == T([None]), S([1]) == T([1]), len({T([None]), T([None]), T(None)})",
    "[T([1]).is_compatible_with(x) for x in (tf.zeros([1]), 3, T(None, name='a'), S([1]), T([1], tf.int32))]",
    "T([1], name='a').most_specific_compatible_type(T([2], name='b'))",
    "T([1], name='a').most_specific_compatible_type(T([2], name='a'))",
    "T([1]).most_specific_compatible_type(T([2], tf.int32))",
    "S([1, 2]).most_specific_compatible_type(S([1, 3]))",
    "S([1]).most_specific_compatible_type(T([1]))",
    "T.from_tensor(tf.zeros([1])), T.from_spec(T([1], name='a'))",
    "S.from_value(tf.SparseTensorValue([[1]], [2], [3])), S.from_value(tf.SparseTensor([[1]], ['a'], [3]))",
    "isinstance(S(), T), isinstance(S(), tf.TypeSpec), S().value_type is tf.SparseTensor",
    "A.from_value(tf.TensorArray(tf.int32, 2)), A(dtype=tf.int32).is_compatible_with(tf.TensorArray(tf.int32, 2))",
    "A([1]).is_compatible_with(A([1], infer_shape=False)), A([1]).is_compatible_with(A([1], dynamic_size=True))",
    "A([1]).most_specific_compatible_type(A([2], infer_shape=False))",
]


@pytest.fixture(scope="module")
def answers():
    return recorded("type_specs", f"{ANSWER}\nresult = {{q: answer(tf, q) for q in {QUESTIONS!r}}}")


@pytest.mark.parametrize("question", QUESTIONS)
def test_specs_answer_as_tensorflows_do(question, answers):
    scope = {}
    exec(ANSWER, scope)
    assert scope["answer"](tf, question) == answers[question]
