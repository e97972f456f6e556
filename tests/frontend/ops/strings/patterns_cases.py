"""Regular expressions on which RE2 and Python's `re` part ways."""

TEXTS = [b"", b"2024", b"baa b\n", "Éa中".encode(), b"a\xff\xc3", b"x\0y"]


def replaced(pattern, rewrite):
    return lambda tf: [tf.regex_replace(TEXTS, pattern, rewrite, everywhere) for everywhere in (True, False)]


def matched(pattern):
    return lambda tf: [tf.strings.regex_full_match(TEXTS, given) for given in (pattern, tf.constant(pattern))]


CASES = {
    "empty matches step over whole characters": replaced("a*", "-"),
    "a dot is a character and no stray byte": replaced(".", r"<\0>"),
    "any byte": replaced(r"\C", "."),
    "the end is not before a newline": replaced("$", "!"),
    "the start is not where the last match ended": replaced(r"^.|\bb", "_"),
    "case folds beyond ASCII": replaced("(?i)é", "e"),
    "scripts": replaced(r"\p{Han}|\p{Lu}", "?"),
    "quotes and lazy repeats": replaced(r"(?U)\Qb\Ea+", "_"),
    "groups that took no part or do not exist": replaced("(a)|(b)", r"[\2\1\3]"),
    "a group has one digit": replaced(r"(\d)", r"\10\\1$1"),
    "an unknown escape": replaced("a", r"x\ny"),
    "named classes": matched("[[:digit:]]+"),
    "letters": matched(r"\pL*"),
}
