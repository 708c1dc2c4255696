#!/usr/bin/python3
"""Draws the distance method's steps from the images and tables in a RenderDoc capture of flat art.

usage: scripts/picture_steps.py FRAME.rdc FRAME.png FOLDER

It needs Debian's python3-renderdoc and python3-pil. The words are those of `shaders/include/`.
"""

import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import renderdoc as rd  # type: ignore[import-not-found]
from PIL import Image, ImageDraw

Color = tuple[int, int, int]

TILE = 16
ZOOM = 4
RUNS = 4
NO_LINE = 0xFFFF
FRINGE = 0x80
RUN_MORE = 0x200
FULL_COVERAGE = 0xFFF
PAPER: Color = (24, 26, 38)
GRID: Color = (52, 56, 78)
BUSY: Color = (58, 64, 104)
FRINGE_COLOR: Color = (255, 110, 110)
ID_COLORS: list[Color] = [(110, 200, 255), (255, 200, 90)]


@dataclass
class Round:
    """The fields of `Round` in `tiles.glsl` that the pictures need."""

    area: tuple[int, ...]
    origin: tuple[int, ...]
    visible_tiles: tuple[int, ...]
    guard: int
    layer_tiles_across: int
    radius_word: int
    slots_word: int
    run_stride: int
    runs_word: int


def actions(level: list[Any]) -> Iterator[Any]:
    for action in level:
        yield action
        yield from actions(action.children)


class Capture:
    """A frame as it is after its last dispatch, the search."""

    def __init__(self, controller: Any) -> None:
        self.controller = controller
        every = actions(controller.GetRootActions())
        search = [action for action in every if action.flags & rd.ActionFlags.Dispatch][-1]
        controller.SetFrameEvent(search.eventId, True)
        # An image shares its name with its views.
        kinds = (rd.ResourceType.Texture, rd.ResourceType.Buffer)
        self.resources = {it.name: it.resourceId for it in controller.GetResources() if it.type in kinds}
        table = controller.GetBufferData(self.resources["distance tile tables"], 0, 0)
        self.table = memoryview(table).cast("I")
        bound = controller.GetVulkanPipelineState().compute.descriptorSets[1].bindings[0].binds[0]
        words = struct.unpack(
            "26i", controller.GetBufferData(bound.resourceResourceId, bound.byteOffset, 104)
        )
        guard, across, radius, slots = words[8:12]
        self.round = Round(
            words[:4], words[4:6], words[6:8], guard, across, radius, slots, words[14], words[25]
        )

    def rows(self, name: str) -> list[list[int]]:
        """An image's first layer, as 32-bit words."""
        resource = self.resources[name]
        width = next(it.width for it in self.controller.GetTextures() if it.resourceId == resource)
        words = memoryview(self.controller.GetTextureData(resource, rd.Subresource())).cast("I").tolist()
        return [words[start : start + width] for start in range(0, len(words), width)]

    def tiles(self) -> Iterator[tuple[int, int]]:
        across, down = self.round.visible_tiles
        return product(range(across), range(down))

    def pixels(self) -> Iterator[tuple[int, int]]:
        across, down = self.round.visible_tiles
        return product(range(across * TILE), range(down * TILE))

    def visible_word(self, table: int, x: int, y: int) -> int:
        return self.table[table + y * self.round.visible_tiles[0] + x]

    def in_area(self, x: int, y: int) -> bool:
        left, top, right, bottom = (side - self.round.guard * TILE for side in self.round.area)
        return left <= x <= right and top <= y <= bottom


class Sheet:
    """An enlarged picture, with the tiles marked. Places count from the round's window."""

    def __init__(self, capture: Capture, size: tuple[int, int], busy: list[tuple[int, int]]) -> None:
        self.left, self.top = (side + capture.round.guard * TILE for side in capture.round.origin)
        self.image = Image.new("RGB", (size[0] * ZOOM, size[1] * ZOOM), PAPER)
        self.pen = ImageDraw.Draw(self.image)
        side = TILE * ZOOM
        for x, y in product(range(0, self.image.width, side), range(0, self.image.height, side)):
            fill = BUSY if (x // side - self.left // TILE, y // side - self.top // TILE) in busy else PAPER
            self.pen.rectangle((x, y, x + side, y + side), fill, GRID)

    def dot(self, x: int, y: int, color: Color, share: float = 1.0) -> None:
        x, y = x + self.left, y + self.top
        box = (x * ZOOM, y * ZOOM, (x + 1) * ZOOM, (y + 1) * ZOOM)
        self.image.paste(color, box, Image.new("L", (ZOOM, ZOOM), round(255 * share)))


def mask(capture: Capture, size: tuple[int, int]) -> Image.Image:
    sheet, rows = Sheet(capture, size, []), capture.rows("distance masks")
    guard = capture.round.guard * TILE
    for x, y in capture.pixels():
        (depth,) = struct.unpack("f", struct.pack("I", rows[y + guard][x + guard]))
        line, edge = divmod(int(depth * 2**24), 256)
        if capture.in_area(x, y) and line < NO_LINE:
            color = FRINGE_COLOR if edge >= FRINGE else ID_COLORS[line]
            sheet.dot(x, y, color, 0.7 if edge >= FRINGE else 0.45 + 0.55 * edge / FRINGE)
    return sheet.image


def seed_count(capture: Capture, x: int, y: int) -> int:
    layout, count = capture.round, 0
    if not any(capture.in_area(x * TILE + a, y * TILE + b) for a, b in product(range(TILE), repeat=2)):
        return 0
    for run in range(RUNS):
        tile = (y + layout.guard) * layout.layer_tiles_across + x + layout.guard
        at = layout.runs_word + run * layout.run_stride + 2 * tile
        if capture.table[at] >> 16 == NO_LINE:
            break
        count += capture.table[at + 1] >> 10 & 0x1FF
        if not capture.table[at + 1] & RUN_MORE:
            break
    return count


def edges(capture: Capture, size: tuple[int, int]) -> Image.Image:
    queued = [tile for tile in capture.tiles() if capture.visible_word(capture.round.radius_word, *tile)]
    sheet, rows = Sheet(capture, size, queued), capture.rows("distance seeds and layers")
    guard = capture.round.guard
    for x, y in capture.tiles():
        for slot in range(seed_count(capture, x, y)):
            seed = rows[(y + guard) * TILE + slot // TILE][(x + guard) * TILE + slot % TILE]
            sheet.dot(x * TILE + seed % TILE, y * TILE + seed // TILE % TILE, ID_COLORS[seed >> 16])
    return sheet.image


def search(capture: Capture, size: tuple[int, int]) -> Image.Image:
    lined = [tile for tile in capture.tiles() if capture.visible_word(capture.round.slots_word, *tile)]
    sheet, rows = Sheet(capture, size, lined), capture.rows("distance k-buffer")
    for x, y in capture.pixels():
        line, coverage = divmod(rows[y][x] >> 4, 1 << 12)
        if (x // TILE, y // TILE) in lined and line < NO_LINE:
            sheet.dot(x, y, ID_COLORS[line], coverage / FULL_COVERAGE)
    return sheet.image


def main(capture_path: str, picture_path: str, folder: str) -> None:
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    file = rd.OpenCaptureFile()
    result = file.OpenFile(capture_path, "", None)
    if result.OK():
        result, controller = file.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(f"{capture_path}: {result.Message()}")
    capture, picture = Capture(controller), Image.open(picture_path).convert("RGB")
    for step in (mask, edges, search):
        step(capture, picture.size).save(Path(folder) / f"step-{step.__name__}.png")
    enlarged = picture.resize((picture.width * ZOOM, picture.height * ZOOM), Image.Resampling.NEAREST)
    enlarged.save(Path(folder) / "step-composite.png")
    controller.Shutdown()
    file.Shutdown()
    rd.ShutdownReplay()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
