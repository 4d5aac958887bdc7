"""Save and Save as, and the question that is asked before edits would be lost."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from sandbox.app.features.editor.document import Document
from sandbox.app.features.editor.editor import Editor
from sandbox.app.kit import theme
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.app.shell.picker import Picker, unused_path
from sandbox.app.shell.recent import remember
from sandbox.content.files import save_atomically
from sandbox.content.map_file import save_map
from sandbox.content.scenario_file import scenario_to_toml
from sandbox.tactics.errors import SandboxError

QUESTION = "Save your edits?"
Then = Callable[[], object] | None


class Saving(Part):
    needs = (Editor,)
    _guarded: Document | None = None
    """The document whose edits the user has not agreed to lose."""

    @property
    def document(self) -> Document:
        return self.app.part(Editor).document

    def actions(self) -> Iterable[Action]:
        yield Action("Ctrl+S", "Save the scenario", self.save, "Files")
        yield Action("Ctrl+Shift+S", "Save it under another name", self.save_as, "Files")

    def begin(self) -> None:
        """If a game was replaced without asking, there is still time to save."""
        before, self._guarded = self._guarded, self.document
        if before and before is not self.document and before.unsaved:
            self._ask(before, None)

    def confirm_leaving(self, proceed: Callable[[], object]) -> None:
        def leave() -> None:
            self._guarded = None
            try:
                proceed()
            finally:
                self._guarded = self.document

        if not self.document.unsaved:
            proceed()
            return
        if self.app.dialogs and self.app.dialogs.stack[-1].title == QUESTION:
            self.app.dialogs.close()
        self._ask(self.document, leave)

    def _ask(self, document: Document, then: Then) -> None:
        answers = {"Save": partial(self.save, document, then), "Discard": then} | ({"Cancel": None} if then else {})
        self.app.dialogs.ask(
            QUESTION, f"{document.scenario.title or 'This map'} has edits that are not saved.", answers
        )

    def rescue(self, folder: Path) -> None:
        if self.document.unsaved:
            save_atomically(folder / "unsaved edits.toml", scenario_to_toml(self.document.scenario))

    def save(self, document: Document | None = None, then: Then = None) -> None:
        document = document or self.document
        if document.path:
            self._write(document, then, document.path)
        else:
            self.save_as(document, then)

    def save_as(self, document: Document | None = None, then: Then = None) -> None:
        document = document or self.document
        suggestion = document.path or unused_path(document.scenario.title, ".toml")
        Picker(self.app, "Save the scenario", (".toml",), partial(self._write, document, then), suggestion).show()

    def _write(self, document: Document, then: Then, path: Path) -> None:
        try:
            document.save(path)
        except SandboxError as error:
            answers = {"Save elsewhere…": partial(self.save_as, document, then), "Cancel": None}
            self.app.dialogs.ask("Not saved", f"{error}\n\nYour edits are still here.", answers)
            return
        self._saved(path)
        if then:
            then()

    def export_map(self) -> None:
        scenario = self.document.scenario

        def write(path: Path) -> None:
            save_map(scenario.terrain, path)
            self._saved(path)

        Picker(self.app, "Save the map alone", (".txt",), write, unused_path(scenario.title, ".txt")).show()

    def _saved(self, path: Path) -> None:
        remember(path)
        self.app.say(f"Saved {path.name}", theme.GOOD)
