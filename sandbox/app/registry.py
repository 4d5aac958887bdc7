"""Every part of the window. The order here is only the order on screen: of overlays, sections, buttons and bars."""

from sandbox.app.features.counters.answer import CounterAnswer
from sandbox.app.features.counters.lattice import Lattice
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.opponent import OpponentPage
from sandbox.app.features.counters.overlay import SomOverlay
from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.features.counters.plans import Plans
from sandbox.app.features.counters.question import Question
from sandbox.app.features.counters.recruits import Recruits
from sandbox.app.features.counters.tab import CounterTab
from sandbox.app.features.counters.trial import Trial
from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.editor.marking import Marking
from sandbox.app.features.editor.panel import EditorPanel
from sandbox.app.features.editor.saving import Saving
from sandbox.app.features.files.gallery import Gallery
from sandbox.app.features.files.sources import Sources
from sandbox.app.features.files.tuning import Tuning
from sandbox.app.features.lab.chokepoints import ChokepointOverlay
from sandbox.app.features.lab.compare import Compare
from sandbox.app.features.lab.explain import SearchOverlay
from sandbox.app.features.lab.forecast import Forecast
from sandbox.app.features.lab.pictures import Pictures
from sandbox.app.features.lab.recordings import Recordings
from sandbox.app.features.lab.timeline import Timeline
from sandbox.app.features.lessons.guide import Tour
from sandbox.app.features.play.alerts import Alerts
from sandbox.app.features.play.arena import Arena
from sandbox.app.features.play.command import CommandTool
from sandbox.app.features.play.flock_settings import FlockSettingsSection
from sandbox.app.features.play.flocking_overlay import FlockingOverlay
from sandbox.app.features.play.fog import Fog
from sandbox.app.features.play.following import Following
from sandbox.app.features.play.goal import Goal
from sandbox.app.features.play.help import Help
from sandbox.app.features.play.hover import Hover
from sandbox.app.features.play.influence_overlay import InfluenceOverlay
from sandbox.app.features.play.options import Options
from sandbox.app.features.play.overlay_switches import OverlaySwitches
from sandbox.app.features.play.playback import Playback
from sandbox.app.features.play.rally import Rally
from sandbox.app.features.play.save_menu import SaveMenu
from sandbox.app.features.play.selection import Selection
from sandbox.app.features.play.sew import Sew
from sandbox.app.features.play.sounds import Sounds
from sandbox.app.features.play.stance import Stance
from sandbox.app.features.play.units import Units
from sandbox.app.features.play.viewing import Viewing
from sandbox.app.features.results.screen import ResultScreen
from sandbox.app.features.suitability.charts import Charts
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.features.suitability.overlay import SuitabilityOverlay
from sandbox.app.features.suitability.panel import GroundSummary, GroundTab
from sandbox.app.features.suitability.scoreboard import Scoreboard
from sandbox.app.features.suitability.sight import Sight
from sandbox.app.features.suitability.spots import Spots
from sandbox.app.features.suitability.tools import FacingTool, PositionsTool
from sandbox.app.shell.parts import Part

PARTS: list[type[Part]] = [
    # Mouse tools
    CommandTool,
    PositionsTool,
    FacingTool,
    Rally,
    # The hover card's first lines, and the overlays
    Hover,
    InfluenceOverlay,
    FlockingOverlay,
    SuitabilityOverlay,
    SomOverlay,
    SearchOverlay,
    ChokepointOverlay,
    # The Play tab, which a newcomer sees first
    Selection,
    Sew,
    Forecast,
    Stance,
    OverlaySwitches,
    Fog,
    CounterAnswer,
    GroundSummary,
    # The Counter tab, and what lies behind it
    CounterTab,
    CounterModel,
    Question,
    Lattice,
    Trial,
    Arena,
    PlaceGroup,
    Plans,
    Recruits,
    OpponentPage,
    # The other tabs
    FlockSettingsSection,
    Tuning,
    Compare,
    Recordings,
    Pictures,
    GroundTab,
    Nets,
    Charts,
    Spots,
    Sight,
    EditorPanel,
    Marking,
    Sources,
    # The toolbar, from the left, and parts that have only keys
    Playback,
    ResultScreen,
    Units,
    Viewing,
    Following,
    Alerts,
    Sounds,
    Gallery,
    SaveMenu,
    Editor,
    Saving,
    Options,
    Help,
    # The lowest bars under the map
    Goal,
    Scoreboard,
    Tour,
    Timeline,
]
