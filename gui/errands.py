"""A side window's background work, whose messages belong in that window and not in the main one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.saving import protect_source
from gui import dialogs
from gui.jobs import Jobs, Outcome, Task
from gui.messages import MessageBar


class Errands:
    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        self._parent, self.jobs = parent, jobs
        self.messages = MessageBar(closable=True)
        self.folder = Path.home()
        self.sources: list[Path] = []

    def start(
        self,
        doing: str,
        work: Callable[[Job], Outcome],
        done: Callable[[Outcome], object],
        writes: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> Task:
        def attempt(job: Job) -> Outcome | InputError:
            try:
                return work(job)
            except InputError as error:
                return error

        def deliver(outcome: Outcome | InputError) -> None:
            if isinstance(outcome, InputError):
                self.refuse(outcome)
            else:
                done(outcome)
            then()

        return self.jobs.start(doing, attempt, deliver, writes)

    def refuse(self, error: Exception) -> None:
        self.messages.say(str(error), "fault")

    def save(self, name: str, kinds: dict[str, str], write: Callable[[Path, Job], None]) -> None:
        if not (path := dialogs.ask_to_save(self._parent, f"Save {name}", self.folder, name, kinds)):
            return
        self.folder, sources = path.parent, list(self.sources)

        def work(job: Job) -> None:
            for source in sources:
                protect_source(path, source)
            write(path, job)

        self.start(f"Saving {path.name}", work, lambda _: self.messages.say_saved(path), writes=True)
