"""The parts of a Tiled map that matter here, shaped and named as in its JSON format."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from sandbox.content.formats.tiled import names

Pixels = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]
Size = Annotated[int, Field(ge=0, le=10**9)]
Place = Annotated[int, Field(ge=-(10**9), le=10**9)]
TileSide = Annotated[int, Field(ge=1, le=8192)]
Gid = Annotated[int, Field(ge=0, lt=2**32)]

ID_BITS = 0x0FFF_FFFF
"""The top four bits of a tile's id are flips."""
MIRRORED, UPENDED, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29
"""Left for right, top for bottom, and x for y, which is done first."""


def _by_name(properties: Any) -> Any:
    """Properties were a table before Tiled 1.2, and are a list since."""
    if isinstance(properties, list):
        properties = {each.get("name"): each.get("value") for each in properties if isinstance(each, dict)}
    return _flattened(properties) if isinstance(properties, dict) else properties


def _flattened(properties: dict[Any, Any]) -> dict[str, str]:
    """The members of a class property count as properties too. The class is true if a member switches it on."""
    own, members = {}, dict[str, str]()
    for name, value in properties.items():
        if isinstance(value, dict):
            inner = _flattened(value)
            members |= inner
            tests = (names.SWITCH.fullmatch, names.WALL.fullmatch, names.COLLISION.search)
            value = any(names.is_true(each) and any(test(key) for test in tests) for key, each in inner.items())
        own[str(name).casefold()] = str(value)
    return members | own


def _tint(colour: Any) -> Any:
    """#RRGGBB or #AARRGGBB, as shares of red, green, blue and alpha."""
    if not isinstance(colour, str):
        return colour
    alpha, *channels = bytes.fromhex(colour.removeprefix("#").rjust(8, "f"))
    return [each / 255 for each in (*channels, alpha)]


Properties = Annotated[dict[str, str], BeforeValidator(_by_name)]
Tint = Annotated[tuple[float, float, float, float], BeforeValidator(_tint)]


class Described(BaseModel):
    name: str = ""
    type: str = Field(default="", validation_alias=AliasChoices("class", "type"))
    properties: Properties = {}


class Point(BaseModel):
    x: Pixels = 0
    y: Pixels = 0


class Object(Described, Point):
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Gid = 0
    visible: bool = True
    ellipse: bool = False
    text: Any = None
    """Present on a label."""
    polygon: list[Point] = []
    polyline: list[Point] = []


class Chunk(BaseModel):
    x: Place = 0
    y: Place = 0
    width: Size = 0
    height: Size = 0
    data: str | list[Gid] | None = Field(default=None, union_mode="left_to_right")


class Layer(Chunk):
    name: str = ""
    type: str = ""
    properties: Properties = {}
    visible: bool = True
    opacity: Annotated[float, Field(ge=0, le=1)] = 1
    tintcolor: Tint = (1, 1, 1, 1)
    draworder: str = "topdown"
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: str = "csv"
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[Object] = []
    layers: list["Layer"] = []
    image: str = ""


class Patch(Described):
    """What a tileset says about one of its tiles."""

    id: Size
    image: str = ""
    imagewidth: Size = 0
    imageheight: Size = 0
    x: Size = 0
    y: Size = 0
    width: Size = 0
    height: Size = 0
    """With `x`, `y` and `width`, the part of its image that the tile shows. 0 is all of it."""
    objectgroup: Layer = Layer()


class Tileset(BaseModel):
    firstgid: Gid = 1
    tilewidth: TileSide
    tileheight: TileSide
    margin: Size = 0
    spacing: Size = 0
    image: str = ""
    transparentcolor: str = ""
    tileoffset: Point = Point()
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Patch] = []
    folder: Path
    """Where the paths of its images start."""
    file: Path | None = None
    """Its own file, unless it is part of the map's."""


class Map(BaseModel):
    orientation: str = "orthogonal"
    width: Size
    height: Size
    tilewidth: TileSide
    tileheight: TileSide
    properties: Properties = {}
    tilesets: list[Tileset] = []
    layers: list[Layer]
