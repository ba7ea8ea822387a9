"""Small models saved by each library, with the margins that it gave. The archive's README describes them."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from gbgui.document.document import HeldOutWhere, Role, assign_role, new_document, with_holdout_where
from gbgui.document.fitting import new_run, prepare
from gbgui.document.model_opening import open_model
from gbgui.formats.models import read_model
from gbgui.formats.tables import ReadOptions, read_table

ARCHIVE = Path(__file__).parent / "formats" / "models" / "cases.zip"


def unpack(folder):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder)
    lines = (folder / "table.csv").read_text().splitlines(keepends=True)
    (folder / "trained.csv").write_text("".join(lines[:343]))
    (folder / "sample.csv").write_text("".join(lines[:1] + lines[1:343:9]))
    return folder


def expected(path):
    saved = json.loads((path.parent / f"{path.name.partition('.')[0]}.expected.json").read_text())
    margins = np.array(saved["margins"], float)
    return saved["target"], saved["rows"], margins.reshape(len(margins), len(saved["rows"]), -1)


def with_roles(table, hold_out=None, **roles):
    document, ids = new_document(table), {column.name: column.id for column in table.columns}
    for role, name in roles.items():
        document = assign_role(document, ids[name], Role(role))
    if hold_out:
        where = HeldOutWhere(ids[hold_out[0]], hold_out[1])
        document = replace(document, roles=with_holdout_where(document.roles, where))
    return replace(document, settings=replace(document.settings, positive=None))


def table_of(path):
    return read_table(path, ReadOptions()).table


def opened(folder, name, table="table.csv"):
    """On the whole table, its probes are held out."""
    roles = {"target": expected(folder / name)[0]} | ({"exposure": "exposure"} if "exposure" in name else {})
    document = with_roles(
        table_of(folder / table), ("trained", "0") if table == "table.csv" else None, **roles
    )
    return open_model(document, read_model(folder / name), Path(name).name).document


def replayed(document):
    prepared = prepare(document)
    run = new_run(prepared)
    list(run.grow(document.settings.stages))
    return prepared, run
