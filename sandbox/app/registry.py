"""Every part of the window. The order here is that of the toolbar's buttons, the tabs, and the sections in a tab."""

from sandbox.app.counters.answer import CounterAnswer
from sandbox.app.counters.desk import Desk
from sandbox.app.counters.lattice import Lattice
from sandbox.app.counters.placing import PlaceGroup
from sandbox.app.counters.plans import Plans
from sandbox.app.counters.question import Question
from sandbox.app.counters.recruits import Recruits
from sandbox.app.counters.rival import Rival
from sandbox.app.counters.tab import CounterTab
from sandbox.app.counters.trial import Arena, Trial
from sandbox.app.editor.editor import Editor
from sandbox.app.editor.panel import EditorPanel
from sandbox.app.editor.saving import Saving
from sandbox.app.lab.compare import Compare
from sandbox.app.lab.explain import SearchOverlay
from sandbox.app.lab.forecast import Forecast
from sandbox.app.lab.pictures import Pictures
from sandbox.app.lab.recordings import Recordings
from sandbox.app.lab.timeline import Timeline
from sandbox.app.library.gallery import Gallery
from sandbox.app.library.sources import Sources
from sandbox.app.library.tuning import Tuning
from sandbox.app.overlays.flocking import FlockingOverlay
from sandbox.app.overlays.influence import InfluenceOverlay
from sandbox.app.overlays.som import SomOverlay
from sandbox.app.panels.flock import FlockSettingsSection
from sandbox.app.panels.following import Following
from sandbox.app.panels.help import Help
from sandbox.app.panels.options import Options
from sandbox.app.panels.overlay_switches import OverlaySwitches
from sandbox.app.panels.playback import Playback
from sandbox.app.panels.selection import Selection
from sandbox.app.panels.sew import Sew
from sandbox.app.panels.units import Units
from sandbox.app.panels.viewing import Viewing
from sandbox.app.parts import Part
from sandbox.app.suitability.charts import Charts
from sandbox.app.suitability.nets import Nets
from sandbox.app.suitability.overlay import SuitabilityOverlay
from sandbox.app.suitability.panel import LearnTab
from sandbox.app.suitability.scoreboard import Scoreboard
from sandbox.app.suitability.sight import Sight
from sandbox.app.suitability.tools import FacingTool, PositionsTool
from sandbox.app.tools.command import CommandTool
from sandbox.app.tools.place import PlaceTool
from sandbox.app.tools.remove import RemoveTool
from sandbox.app.tour.guide import Tour

PARTS: list[type[Part]] = [
    # Mouse tools
    CommandTool,
    PlaceTool,
    RemoveTool,
    PositionsTool,
    FacingTool,
    # Overlays, the lowest first
    SuitabilityOverlay,
    InfluenceOverlay,
    SearchOverlay,
    FlockingOverlay,
    SomOverlay,
    # The Play tab, which a newcomer sees first
    Selection,
    Sew,
    Forecast,
    OverlaySwitches,
    CounterAnswer,
    # The Counter tab, and what lies behind it
    CounterTab,
    Desk,
    Question,
    Lattice,
    Trial,
    Arena,
    PlaceGroup,
    Plans,
    Recruits,
    Rival,
    # The other tabs
    FlockSettingsSection,
    Tuning,
    Units,
    Compare,
    Recordings,
    Pictures,
    LearnTab,
    Nets,
    Charts,
    Sight,
    EditorPanel,
    Sources,
    # The toolbar, from the left, and parts that have only keys
    Playback,
    Viewing,
    Following,
    Gallery,
    Editor,
    Saving,
    Options,
    Help,
    # The lowest bars under the map
    Scoreboard,
    Tour,
    Timeline,
]
