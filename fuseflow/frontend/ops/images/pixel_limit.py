"""The largest image that is decoded. A header of a few bytes can ask for any amount of memory."""

MAX_PIXELS = 2**30 - 1  # TensorFlow's, for PNG


def check_size(height: int, width: int, frames: int = 1) -> None:
    if height < 1 or width < 1:
        raise ValueError(f"its size is {height} x {width}")
    if frames * height * width > MAX_PIXELS:
        size = f"{height} x {width}" if frames == 1 else f"{frames} frames of {height} x {width}"
        raise ValueError(f"it has {size} pixels, and the limit is {MAX_PIXELS:,}")
