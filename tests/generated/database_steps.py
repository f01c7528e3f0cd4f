"""Table input and Table output, on PostgreSQL."""

from __future__ import annotations

from dataclasses import replace

import values
from flow import Flow, Maker, listed
from values import COMMON, NUMERIC, Field

DECLARATIONS = {
    "String": ["VARCHAR(60)", "VARCHAR(30)", "CHAR(24)"],  # Kettle runs out of memory when it writes a TEXT to a file
    "Integer": ["BIGINT", "NUMERIC(18)"],
    "Number": ["DOUBLE PRECISION"],
    "BigNumber": ["NUMERIC", "NUMERIC(30,4)"],
    "Date": ["DATE"],
    "Timestamp": ["TIMESTAMP"],
    "Boolean": ["BOOLEAN"],
}
# Columns that hold whatever a step has made.
ROOMY_DECLARATIONS = DECLARATIONS | {"String": ["TEXT"], "Integer": ["BIGINT"], "Date": ["DATE", "TIMESTAMP"]}


def create(flow: Flow, table: str, fields: list[Field], declarations: dict[str, list[str]]) -> None:
    columns = ", ".join(f'"{f.name}" {flow.rng.choice(declarations[f.type])}' for f in fields)
    flow.setup.append(f"CREATE TABLE {table} ({columns}, place SERIAL);")


def quoted(fields: list[Field]) -> str:
    return ", ".join(f'"{f.name}"' for f in fields)


def cell(flow: Flow, field: Field, text: str) -> str:
    if flow.chance(0.12):
        return "NULL"
    if field.holds == "date text":
        text = values.date_text(text, field.mask)
    return text if field.type in NUMERIC else "'" + text.replace("'", "''") + "'"


def table_input(flow: Flow, wanted: list[Field], rows: int) -> None:
    """Starts the main stream with a query of a table that has the fields."""
    fields = []
    for field in (f for f in wanted if f.type in COMMON):
        samples = tuple(values.pool(flow.rng, field.type, field.holds))
        mask = flow.rng.choice(values.DATE_MASKS) if field.holds == "date text" else ""
        fields.append(replace(field, samples=samples, mask=mask))
    create(flow, "source", fields, DECLARATIONS)
    lines = [", ".join(cell(flow, f, flow.rng.choice(f.samples)) for f in fields) for _ in range(rows)]
    flow.setup.append("INSERT INTO source VALUES\n" + ",\n".join(f"({line})" for line in lines) + ";")

    condition = flow.one("", "", "WHERE kind IS NOT NULL", "WHERE place % 3 > 0")
    query = f"SELECT {quoted(fields)} FROM source {condition} ORDER BY place"
    flow.last = flow.place("TableInput", {"connection": "store", "sql": query, "limit": flow.one(0, 0, 0, 5)})
    flow.fields = fields


def table_output(flow: Flow) -> None:
    fields, table = flow.some(6, *COMMON), flow.fresh("target")
    create(flow, table, fields, ROOMY_DECLARATIONS)
    flow.checks.append(f"SELECT {quoted(fields)} FROM {table} ORDER BY place;")
    options = {"connection": "store", "table": table, "commit": flow.one(1000, 1000, 500), "truncate": flow.chance(0.3)}
    columns = listed([{"column_name": f.name, "stream_name": f.name} for f in fields])
    flow.then("TableOutput", options | {"use_batch": flow.chance(0.6), "specify_fields": True, "fields": columns})


MAKERS: dict[Maker, int] = {table_output: 16}
