"""Writes binary glTF files, for the scripts that model the scenes' art."""

import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

Vector = tuple[float, float, float]
Json = dict[str, object]


def linear(hex_color: str) -> list[float]:
    return [math.pow((byte / 255 + 0.055) / 1.055, 2.4) for byte in bytes.fromhex(hex_color)]


def animation(name: str, clock: int, tracks: list[tuple[int, str, int]]) -> Json:
    """Each track is a node, what of it moves, and the accessor of its values."""
    return {
        "name": name,
        "samplers": [{"input": clock, "output": output} for _, _, output in tracks],
        "channels": [
            {"sampler": sampler, "target": {"node": target, "path": path}}
            for sampler, (target, path, _) in enumerate(tracks)
        ],
    }


@dataclass
class Buffer:
    """The binary chunk, with a view and an accessor for each array in it."""

    data: bytes = b""
    views: list[Json] = field(default_factory=list)
    accessors: list[Json] = field(default_factory=list)

    def add(self, values: Sequence[float], width: int, code: str = "f", bounded: bool = False) -> int:
        layout = f"<{len(values)}{code}"
        packed = struct.pack(layout, *values)
        accessor: Json = {
            "bufferView": len(self.views),
            "componentType": {"B": 5121, "H": 5123, "f": 5126}[code],
            "count": len(values) // width,
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width],
        }
        if bounded:
            columns = [struct.unpack(layout, packed)[axis::width] for axis in range(width)]
            accessor |= {"min": list(map(min, columns)), "max": list(map(max, columns))}
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.accessors.append(accessor)
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.accessors) - 1

    def file(self, document: Json) -> bytes:
        arrays = {
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": len(self.data)}],
        }
        text = json.dumps(document | arrays, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
