"""Draws the console as it runs on the demo's incident, for the README and the manual.

    scripts/picture.py PATH-TO-REDLQ FOLDER [--light]

tmux is the terminal, so the picture holds exactly the cells and the colours that a user gets.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME
from rich.text import Text

Colour = tuple[int, int, int]

# Each is the colour of text, and that of the background.
DARK = ((220, 220, 220), (24, 25, 29))
LIGHT = ((32, 32, 32), (255, 255, 255))
COLUMNS, ROWS = 150, 42
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 23, 12
BARS = "▁▂▃▄▅▆▇█"
PATIENCE = 120


class Terminal:
    def __init__(self, socket: Path) -> None:
        self.socket = socket

    def tmux(self, *words: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def press(self, keys: list[str], then: str) -> None:
        """Types the keys, which tmux names, and waits for the text that they lead to."""
        self.tmux("send-keys", *keys)
        deadline = time.monotonic() + PATIENCE
        while then not in (screen := self.tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                raise SystemExit(f"error: the console never showed {then!r}:\n{screen}")
            time.sleep(0.1)

    def select(self, queue: str) -> None:
        names = re.findall(r"^│ [> ] (\S+)", self.tmux("capture-pane", "-p"), re.MULTILINE)
        self.press(["g", *["j"] * (names.index(queue) - names.index("QUEUE") - 1)], f"> {queue}")

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p", "-e", "-N")


@contextmanager
def demo(binary: Path, columns: int, rows: int) -> Iterator[Terminal]:
    script = Path(__file__).resolve().with_name("demo.sh")
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(Path(folder) / "tmux")
        size = ["-x", str(columns), "-y", str(rows)]
        terminal.tmux(
            "new-session", "-d", *size, "env", "-u", "NO_COLOR", str(script), str(binary), "console"
        )
        try:
            yield terminal
        finally:
            terminal.tmux("kill-server")


def cells(
    screen: str, colours: tuple[Colour, Colour]
) -> Iterator[tuple[int, int, str, Colour, Colour, bool]]:
    """Each character with its column, its row, its two colours, and whether it is bold."""
    for row, line in enumerate(Text.from_ansi(screen).split(allow_blank=True)):
        column = 0
        for text, style, _ in line.render(Console()):
            ink, paper = colours
            if style and style.color and not style.color.is_default:
                ink = style.color.get_truecolor(DEFAULT_TERMINAL_THEME)
            if style and style.bgcolor and not style.bgcolor.is_default:
                paper = style.bgcolor.get_truecolor(DEFAULT_TERMINAL_THEME)
            if style and style.reverse:
                ink, paper = paper, ink
            for character in text:
                yield column, row, character, ink, paper, bool(style and style.bold)
                column += cell_len(character)


def draw(screen: str, columns: int, rows: int, colours: tuple[Colour, Colour]) -> Image.Image:
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", FONT_SIZE) for face in ("", "-Bold")]
    size = (columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, colours[1])
    canvas = ImageDraw.Draw(image)
    for column, row, character, ink, paper, is_bold in cells(screen, colours):
        left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
        right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
        if paper != colours[1]:
            canvas.rectangle((left, top, right, bottom), paper)
        # A terminal fills the cell with a bar, where the font would leave seams.
        if character in BARS:
            height = CELL_HEIGHT * (BARS.index(character) + 1) // len(BARS)
            canvas.rectangle((left, bottom - height + 1, right, bottom), ink)
        else:
            canvas.text((left, top), character, ink, fonts[is_bold])
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws the console on the demo's incident.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--light", action="store_true", help="as on a terminal with a white background")
    arguments = parser.parse_args()
    screens = {}
    with demo(arguments.binary.resolve(), COLUMNS, ROWS) as terminal:
        terminal.press([], "thumbnails")
        # The trends need a while to show anything.
        terminal.press([], "the last 1m")
        terminal.select("thumbnails")
        screens["console.png"] = terminal.screen()
        terminal.select("checkout")
        terminal.press(["Enter"], "Payload")
        screens["console-queue.png"] = terminal.screen()
    for name, screen in screens.items():
        picture = draw(screen, COLUMNS, ROWS, LIGHT if arguments.light else DARK)
        picture.save(arguments.folder / name, optimize=True)


if __name__ == "__main__":
    main()
