"""The smallest program: build a graph for sigmoid(w * x + b), then run it with values for x and b."""

import fuseflow as tf


def main() -> None:
    w = tf.Variable([0.05], name="w")
    x = tf.placeholder("float", name="x")
    b = tf.placeholder("float", name="b")
    y = tf.nn.sigmoid(w * x + b)

    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        print(session.run(y, feed_dict={x: 1, b: 2}))


if __name__ == "__main__":
    main()
