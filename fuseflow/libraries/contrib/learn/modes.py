"""What a model function is asked to build."""

from fuseflow.exports import export


@export("contrib.learn.ModeKeys")
class ModeKeys:
    TRAIN = "train"
    EVAL = "eval"
    INFER = "infer"

    @classmethod
    def validate(cls, key: str) -> None:
        if key not in (cls.TRAIN, cls.EVAL, cls.INFER):
            raise ValueError(f"The mode must be train, eval or infer, not {key!r}")
