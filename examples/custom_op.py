"""An op of one's own: the discounted sums of a series, y[t] = x[t] + rate * y[t - 1], with their gradient."""

import numpy as np

import fuseflow as tf
from fuseflow import extend


def discount_shape(x, rate):
    rate.assert_has_rank(0)
    return x.with_rank(1)


def discount_gradient(op, grad):
    rate, y = op.inputs[1], op.outputs[0]
    back = discount(grad[::-1], rate)[::-1]  # the same sums, from the end
    return back, tf.reduce_sum(back[1:] * y[:-1])


@extend.register_op("Discount", shape=discount_shape, gradient=discount_gradient)
def discount(x, rate, y):
    total = 0.0
    for t in range(len(x)):
        total = x[t] + rate * total
        y[t] = total


def main():
    series = tf.placeholder(tf.float32, [None])
    rate = tf.Variable(0.1)
    loss = tf.reduce_mean(tf.square(discount(series, rate) - discount(series, 0.7)))
    train = tf.train.GradientDescentOptimizer(0.03).minimize(loss)
    random = np.random.default_rng(0)
    with tf.Session() as session:
        session.run(rate.initializer)
        for _ in range(200):
            session.run(train, {series: random.normal(size=random.integers(100, 200))})
        print(f"learned rate: {session.run(rate):.3f}")


if __name__ == "__main__":
    main()
