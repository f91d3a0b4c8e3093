"""A user who does anything at any time. `REDUCTA_STEPS=3000 pytest tests/gui/test_random_actions.py` runs longer."""

import os
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from engine.methods.catalogue import METHODS
from tests.helpers import texts

STEPS = int(os.environ.get("REDUCTA_STEPS", "60"))
TEXTS = ["1", "2.5", "yes", "YES", "?", "2024-01-02", "<b>", "007"]


class Wanderer:
    def __init__(self, user, seed):
        self.user, self.draw = user, random.Random(seed)
        self.path = user.will_pick("wander.reducta")

    def cell(self):
        self.user.tab("Table")
        view = self.user.space.cases.view
        return view, self.draw.randrange(max(1, view.sheet.height)), self.draw.randrange(len(view.sheet.titles))

    def do_type(self):
        view, row, column = self.cell()
        if view.sheet.height:
            self.user.type(view, row, column, self.draw.choice(TEXTS))

    def do_paste(self):
        self.user.paste(*self.cell(), "".join("\t".join(self.draw.choices(TEXTS, k=2)) + "\n" for _ in range(3)))

    def do_command(self):
        view, row, column = self.cell()
        self.user.select(view, row, column, min(row + 2, view.sheet.height - 1), column)
        text = self.draw.choice(["Fill down", "Clear", "Cut", "Insert rows above", "Remove rows", "Remove columns"])
        next(action for action in view.actions() if action.text() == text).trigger()

    def do_undo(self):
        self.draw.choice([self.user.window.undo, self.user.window.undo, self.user.window.redo]).trigger()

    def do_sort_or_set(self):
        text = self.draw.choice(["Sort low to high", "Sort high to low", "Outcome", "Condition", "Categories"])
        self.user.column_menu(self.cell()[2], text)

    def do_filter(self):
        self.user.column_menu(self.cell()[2], "Filter…")
        dialog = QApplication.activeModalWidget()
        dialog.values.item(0) and dialog.values.item(0).setCheckState(Qt.CheckState.Unchecked)
        dialog.accept()

    def do_replace(self):
        self.user.space.open_find()
        bar = self.user.space.cases.find_bar
        bar.wanted.setText(self.draw.choice(TEXTS))
        bar.new.setText(self.draw.choice(TEXTS))
        self.user.press(self.draw.choice(["Find next", "Replace", "Replace all", "Summary"]))

    def do_fix(self):
        self.user.tab("Check")
        self.user.space.checker.hurry()
        if self.user.findings():
            card = self.draw.choice(self.user.space.check.cards)
            self.user.click(self.draw.choice([card, *card.findChildren(QPushButton)]))

    def do_look(self):
        for tabs in (self.user.space.tabs, self.user.space.results.sections.tabs):
            tabs.setCurrentIndex(self.draw.randrange(max(1, tabs.count())))
        self.user.window.grab()

    def do_run_or_stop(self):
        self.user.click(self.user.space.method.run)

    def do_choose_a_method(self):
        self.user.space.document.change("choose a method", method=self.draw.choice(list(METHODS)))

    def do_look_at_a_section(self):
        if titles := self.user.space.results.sections.titles:
            self.user.space.results.sections.open(self.draw.choice(titles))

    def do_stop(self):
        self.user.window.jobs.stop_all()

    def do_save(self):
        self.user.space.files.save()

    def do_reopen(self):
        self.do_stop()
        self.user.wait()
        self.do_save()
        self.user.wait()
        before = texts(self.user.space.document.table), [run.title for run in self.user.space.runs.history]
        self.user.window.opener.open_file(self.path)
        self.user.wait()
        assert (texts(self.user.space.document.table), [run.title for run in self.user.space.runs.history]) == before
        self.start = before[0]


@pytest.mark.parametrize(("seed", "name"), [(1, "pumps"), (2, "clinic"), (3, "wine")])
def test_random_actions_break_nothing_and_can_all_be_undone(user, seed, name):
    user.open_example(name)
    wanderer = Wanderer(user, seed)
    wanderer.start = texts(user.space.document.table)
    actions = [getattr(wanderer, action) for action in dir(wanderer) if action.startswith("do_")]
    for _ in range(STEPS):
        wanderer.draw.choice(actions)()
        user.qtbot.wait(wanderer.draw.choice([0, 0, 10]))
        assert "went wrong" not in user.message
    wanderer.do_stop()
    user.wait()
    user.space.document.history.setIndex(0)
    assert texts(user.space.document.table) == wanderer.start
