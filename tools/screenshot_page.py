"""Open a page of `fuseflow dump` in Chromium, say how long that took, and take a picture of it. Needs playwright.

fuseflow dump examples/gpt2.py -o gpt2.html
python tools/screenshot_page.py gpt2.html docs/page.png --select while/h/0/Softmax
"""

import argparse
import io
import shutil
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

UNTIL_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("page", type=Path)
    parser.add_argument("picture", type=Path, nargs="?", help="a PNG file to write")
    parser.add_argument("--select", metavar="NAME", help="the op whose details to show")
    options = parser.parse_args()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1000, "height": 620}, device_scale_factor=1.6, offline=True)
        start = time.perf_counter()
        page.goto(options.page.resolve().as_uri())
        page.evaluate(UNTIL_PAINTED)
        print(f"{page.inner_text('header span')}: opened in {time.perf_counter() - start:.2f} s")
        if options.select:
            page.fill("#search", options.select)
            page.keyboard.press("Enter")
            page.fill("#search", "")
            page.locator("#search").blur()
        if options.picture:
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(dither=Image.Dither.NONE).save(options.picture, optimize=True)


if __name__ == "__main__":
    main()
