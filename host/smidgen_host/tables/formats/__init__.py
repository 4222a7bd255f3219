"""One reader a file format, chosen by the file's extension."""

from pathlib import Path

from smidgen_host.errors import UserError

from ..cells import Source
from .log import is_log, open_log


def open_source(path: Path) -> Source:
    if is_log(path):  # whatever it is called
        return open_log(path)
    # Imported here so that a CSV file does not pay for the Parquet and Excel libraries.
    match Path(path.name.lower().removesuffix(".gz")).suffix:
        case ".parquet" | ".pq":
            from .parquet import open_parquet

            return open_parquet(path)
        case ".xlsx" | ".xlsm":
            from .xlsx import open_xlsx

            return open_xlsx(path)
        case ".npy":
            from .npy import open_npy

            return open_npy(path)
        case ".xls" | ".ods" | ".zip" | ".npz" | ".json" | ".jsonl" | ".svm" as suffix:
            raise UserError(
                f"{path}: Smidgen does not read {suffix} files. "
                "Save the table as CSV, Parquet, xlsx or .npy."
            )
        case _:
            from .delimited import open_delimited

            return open_delimited(path)
