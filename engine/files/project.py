"""The project file: a zip of one JSON description and an array for each column. The format is in the manual."""

import json
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.saving import replacing
from engine.table.cells import MISSING, Cell, is_missing
from engine.table.losses import Losses, LossModel
from engine.table.study import Study
from engine.table.table import Cells, Column, Kind, Price, Role, Table, check_size

PROJECT_SUFFIX = ".reducta"
VERSION = 1
DESCRIPTION = "project.json"


def write_project(study: Study, path: Path, job: Job) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        columns = []
        for place, column in enumerate(study.table.columns):
            job.progress(f"Saving {path.name}", place / len(study.table.columns))
            array, values = _packed(column.cells.array)
            archive.writestr(f"columns/{place}", array.tobytes())
            price = column.price
            columns.append(
                {
                    "name": column.name,
                    "role": column.role,
                    "required": column.required,
                    "kind": column.chosen_kind,
                    "cuts": column.cuts,
                    "centres": column.centres,
                    "order": [_to_json(cell) for cell in column.order],
                    "lower_is_better": column.lower_is_better,
                    "price": [_to_json(price.own), price.group, _to_json(price.shared)],
                    "values": values,
                }
            )
        losses = study.losses
        description = {
            "version": VERSION,
            "name": study.name,
            "credit": study.credit,
            "rows": len(study.table),
            "columns": columns,
            "losses": {
                "model": losses.model,
                "target": losses.target,
                "may_defer": losses.may_defer,
                "action_order": losses.action_order,
                "matrix": [[*key, _to_json(cell)] for key, cell in losses.matrix.items()],
                "six": [_to_json(cell) for cell in losses.six],
            },
            "method": study.method,
            "options": dict(study.options),
        }
        archive.writestr(DESCRIPTION, json.dumps(description))


def read_project(path: Path, job: Job) -> Study:
    try:
        with zipfile.ZipFile(path) as archive:
            return _study(json.loads(archive.read(DESCRIPTION)), archive, job)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"It is damaged, or is not a Reducta project ({error}).") from error


def _study(saved: dict[str, Any], archive: zipfile.ZipFile, job: Job) -> Study:
    if saved["version"] > VERSION:
        raise InputError("It was saved by a newer Reducta. Upgrade to open it.")
    check_size(saved["rows"], len(saved["columns"]))
    columns = []
    for place, column in enumerate(saved["columns"]):
        job.progress("Opening the project", place / len(saved["columns"]))
        with archive.open(f"columns/{place}") as member:
            cells = Cells(_unpacked(member.read(8 * saved["rows"]), column["values"], saved["rows"]))
        own, group, shared = column["price"]
        price, kind = Price(_from_json(own), group, _from_json(shared)), column["kind"] and Kind(column["kind"])
        columns.append(
            Column(
                column["name"],
                cells,
                Role(column["role"]),
                column["required"],
                kind,
                tuple(column["cuts"]),
                tuple(column["centres"]),
                tuple(map(_from_json, column["order"])),
                column["lower_is_better"],
                price,
            )
        )
    entered = saved["losses"]
    losses = Losses(
        LossModel(entered["model"]),
        entered["target"],
        entered["may_defer"],
        tuple(entered["action_order"]),
        {(action, state): _from_json(cell) for action, state, cell in entered["matrix"]},
        tuple(map(_from_json, entered["six"])),
    )
    table = Table(tuple(columns), np.arange(saved["rows"]))
    return Study(saved["name"], table, losses, saved["method"], saved["options"], saved["credit"])


def _packed(array: NDArray[Any]) -> tuple[NDArray[Any], list[object] | None]:
    if array.dtype == float:
        return array.astype("<f8"), None
    codes, values = pd.factorize(array)
    return codes.astype("<i4"), [_to_json(value) for value in values]


def _unpacked(data: bytes, values: list[Any] | None, rows: int) -> NDArray[Any]:
    if values is None:
        return np.frombuffer(data, "<f8", rows).astype(float)
    return np.array([*map(_from_json, values), MISSING], object).take(np.frombuffer(data, "<i4", rows))


def _to_json(cell: Cell) -> object:
    return {"date": cell.isoformat()} if isinstance(cell, datetime) else None if is_missing(cell) else cell


def _from_json(saved: Any) -> Cell:
    if isinstance(saved, dict):
        return datetime.fromisoformat(saved["date"])
    return MISSING if saved is None else saved if isinstance(saved, str) else float(saved)
