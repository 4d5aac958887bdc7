"""The parts of a Tiled map that matter here, shaped and named as in its JSON format."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

Pixels = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]
Size = Annotated[int, Field(ge=0, le=10**9)]
Place = Annotated[int, Field(ge=-(10**9), le=10**9)]
TileSide = Annotated[int, Field(ge=1, le=8192)]
Gid = Annotated[int, Field(ge=0, lt=2**32)]

ID_BITS = 0x0FFF_FFFF
"""The top four bits of a tile's id are flips."""


def _by_name(properties: Any) -> Any:
    """Properties were a table before Tiled 1.2, and are a list since."""
    if isinstance(properties, list):
        properties = {each.get("name"): each.get("value") for each in properties if isinstance(each, dict)}
    if isinstance(properties, dict):
        return {str(name).casefold(): str(value) for name, value in properties.items()}
    return properties


Properties = Annotated[dict[str, str], BeforeValidator(_by_name)]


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
    tiles: list[Patch] = []
    folder: Path
    """Where the paths of its images start."""


class Map(BaseModel):
    orientation: str = "orthogonal"
    width: Size
    height: Size
    tilewidth: TileSide
    tileheight: TileSide
    properties: Properties = {}
    tilesets: list[Tileset] = []
    layers: list[Layer]
