"""GPT-2 in the TF1 API. One run of the graph continues a prompt, in a `while_loop` whose cache grows by a token a turn.

    python examples/gpt2.py "The first computers were" --length 60 --temperature 0.8

The weights (about 500 MB) come from the Hugging Face hub, or from the folder that `--model` names.
"""

import argparse
import json
import math
from pathlib import Path

import fuseflow as tf

PROMPT = "Alan Turing theorized that computers would one day become"


class GPT2:
    """The variables are named as in the published weights, with "/" for "."."""

    def __init__(self, config: dict) -> None:
        self.vocabulary, self.positions = config["vocab_size"], config["n_positions"]
        self.width, self.heads, self.depth = config["n_embd"], config["n_head"], config["n_layer"]
        self.head_width = self.width // self.heads

    def dense(self, x, name, units):
        with tf.variable_scope(name):
            weight = tf.get_variable("weight", [x.shape[-1], units])
            return tf.matmul(x, weight) + tf.get_variable("bias", [units])

    def normalize(self, x, name):
        with tf.variable_scope(name):
            mean, variance = tf.nn.moments(x, [-1], keep_dims=True)
            scale, shift = tf.get_variable("weight", [self.width]), tf.get_variable("bias", [self.width])
            return (x - mean) * tf.rsqrt(variance + 1e-5) * scale + shift

    def attend(self, x, keys, values):
        """Attends from each new token to itself and to those before it. The caches are [head, token, feature]."""
        parts = tf.reshape(self.dense(x, "attn/c_attn", 3 * self.width), [-1, 3, self.heads, self.head_width])
        queries, new_keys, new_values = tf.unstack(tf.transpose(parts, [1, 2, 0, 3]))
        positions = tf.shape(keys)[1] + tf.range(tf.shape(x)[0])
        keys, values = tf.concat([keys, new_keys], 1), tf.concat([values, new_values], 1)
        scores = tf.matmul(queries, keys, transpose_b=True) / math.sqrt(self.head_width)
        is_later = tf.cast(tf.range(tf.shape(keys)[1]) > positions[:, None], tf.float32)
        mixed = tf.matmul(tf.nn.softmax(scores - 1e10 * is_later), values)
        mixed = tf.reshape(tf.transpose(mixed, [1, 0, 2]), [-1, self.width])
        return self.dense(mixed, "attn/c_proj", self.width), (keys, values)

    def expand(self, x):
        x = self.dense(x, "mlp/c_fc", 4 * self.width)
        gelu = 0.5 * x * (1 + tf.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
        return self.dense(gelu, "mlp/c_proj", self.width)

    def step(self, tokens, cache):
        """Reads more tokens. Gives the logits of the one that follows, and the longer cache."""
        with tf.variable_scope(tf.get_variable_scope(), reuse=tf.AUTO_REUSE):
            embeddings = tf.get_variable("wte/weight", [self.vocabulary, self.width])
            places = tf.get_variable("wpe/weight", [self.positions, self.width])
            x = tf.gather(embeddings, tokens) + tf.gather(places, tf.shape(cache[0][0])[1] + tf.range(tf.size(tokens)))
            longer = []
            for layer, (keys, values) in enumerate(cache):
                with tf.variable_scope(f"h/{layer}"):
                    attended, seen = self.attend(self.normalize(x, "ln_1"), keys, values)
                    x += attended
                    x += self.expand(self.normalize(x, "ln_2"))
                longer.append(seen)
            return tf.matmul(self.normalize(x[-1:], "ln_f"), embeddings, transpose_b=True), longer

    def generate(self, prompt, length, temperature=0.0):
        """The prompt and `length` more tokens. At temperature 0, each is the likeliest."""

        def extend(text, unread, cache):
            logits, cache = self.step(unread, cache)
            chosen = tf.multinomial(logits / temperature, 1) if temperature else tf.argmax(logits, 1)
            chosen = tf.reshape(tf.cast(chosen, tf.int32), [1])
            return [tf.concat([text, chosen], 0), chosen, cache]

        empty = tf.zeros([self.heads, 0, self.head_width])
        growing = tf.TensorShape([self.heads, None, self.head_width])
        # The prompt is read at once, before the loop, so that the loop's products all have one row.
        text, _, _ = tf.while_loop(
            lambda text, *_: tf.size(text) < tf.size(prompt) + length,
            extend,
            extend(prompt, prompt, [(empty, empty)] * self.depth),
            shape_invariants=[tf.TensorShape([None]), tf.TensorShape([1]), [(growing, growing)] * self.depth],
            back_prop=False,
        )
        return text


def model_file(model: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    return str(Path(model, name)) if Path(model).is_dir() else hf_hub_download(model, name)


def main() -> None:
    from safetensors import safe_open
    from tokenizers import Tokenizer

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prompt", nargs="?", default=PROMPT)
    parser.add_argument("--model", default="openai-community/gpt2", help="a name on the hub, or a folder")
    parser.add_argument("--length", type=int, default=40, help="how many tokens to add")
    parser.add_argument("--temperature", type=float, default=0.0, help="0 always takes the likeliest token")
    args = parser.parse_args()

    model = GPT2(json.loads(Path(model_file(args.model, "config.json")).read_text()))
    tokenizer = Tokenizer.from_file(model_file(args.model, "tokenizer.json")).compile()
    tokens = tokenizer.encode(args.prompt).ids
    if not (tokens and 0 < args.length <= model.positions - len(tokens)) or args.temperature < 0:
        parser.error(f"give a prompt, a temperature of 0 or more, and a length that fits in {model.positions} tokens")

    prompt = tf.placeholder(tf.int32, [None], "prompt")
    text = model.generate(prompt, args.length, args.temperature)
    with tf.Session() as session, safe_open(model_file(args.model, "model.safetensors"), "numpy") as weights:
        for variable in tf.trainable_variables():
            variable.load(weights.get_tensor(variable.op.name.replace("/", ".")), session)
        print(tokenizer.decode(session.run(text, {prompt: tokens}).tolist()))


if __name__ == "__main__":
    main()
