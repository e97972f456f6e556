"""Draws docs/performance.svg from the table "Steps on the CPU" in docs/performance.md."""

import argparse
import html
import math
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
SECTION, COLUMN = "## Steps on the CPU", "best peer ÷ fuseflow"
WIDTH, LEFT, RIGHT, TOP, ROW = 640, 150, 56, 58, 22
INK, GRID, FASTER, SLOWER = "#1f2328", "#d8dee4", "#2f7fe0", "#d9730d"


def read_ratios(page: str) -> dict[str, float]:
    """The speed-ups in the section's first table, by workload."""
    blocks = page.partition(f"{SECTION}\n")[2].partition("\n## ")[0].split("\n\n")
    table = next((block.strip() for block in blocks if block.strip().startswith("|")), "")
    rows = [[cell.strip(" *`") for cell in line.strip("|").split("|")] for line in table.splitlines()]
    if len(rows) < 3 or COLUMN not in rows[0]:
        raise SystemExit(f'There is no table with a column "{COLUMN}" under "{SECTION}"')
    return {row[0]: float(row[rows[0].index(COLUMN)].rstrip("x")) for row in rows[2:]}


def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{more}>{html.escape(words)}</text>'


def chart(ratios: dict[str, float]) -> str:
    """Bars start at 1x on a logarithmic axis, so that twice as fast and half as fast are equally long."""
    low, high = math.log2(min(*ratios.values(), 1)) - 0.15, math.log2(max(*ratios.values(), 2))
    bottom = TOP + ROW * len(ratios) + 4
    height = bottom + 28

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    mean = math.prod(ratios.values()) ** (1 / len(ratios))
    title = "A step's speed on the CPU, against the best of TensorFlow, XLA and JAX"
    parts = [
        f"<title>{html.escape(title)}</title>",
        # A card of its own, since an image cannot know the colour of the page that it is on.
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="8" fill="#fff" stroke="{GRID}"/>',
        text(16, 26, title, more=' font-size="14" font-weight="600"'),
        text(16, 44, f"Geometric mean {mean:.2f}x. The scale is logarithmic.", more=' fill="#59636e"'),
    ]
    lines, labels = [], []
    for tick in (2**power for power in range(math.ceil(low), math.floor(high) + 1)):
        line = f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}"'
        if tick in (1, 2):
            lines.append(f'{line} stroke="{INK}"' + ' stroke-dasharray="4 3"' * (tick == 2) + "/>")
        else:
            parts.append(f'{line} stroke="{GRID}"/>')
        parts.append(text(x_of(tick), bottom + 16, f"{tick:g}x", "middle"))
    for i, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, (start, end) = TOP + ROW * i, sorted([x_of(1), x_of(ratio)])
        fill = FASTER if ratio >= 1 else SLOWER
        parts.append(f'<rect x="{start:.0f}" y="{y + 3}" width="{end - start:.0f}" height="{ROW - 6}" fill="{fill}"/>')
        parts.append(text(LEFT - 4, y + 15, name, "end"))
        labels.append(f'<rect x="{end + 3:.0f}" y="{y + 3}" width="44" height="{ROW - 6}" fill="#fff"/>')
        labels.append(text(end + 5, y + 15, f"{ratio:.{1 if ratio >= 10 else 2}f}x"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        f'font-family="system-ui, sans-serif" font-size="12" fill="{INK}">\n'
        + "".join(f"{part}\n" for part in parts + lines + labels)
        + "</svg>\n"
    )


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    (DOCS / "performance.svg").write_text(chart(read_ratios((DOCS / "performance.md").read_text("utf-8"))), "utf-8")
