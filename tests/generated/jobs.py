"""Jobs of two transformations, the first of which hands rows, variables or parameters to the second."""

from __future__ import annotations

from collections.abc import Callable

from flow import HERE, Flow, Xml, listed, xml
from values import COMMON, NUMERIC, Field, literal

# Ends the first transformation, starts the second, and returns the entries that follow the first.
Handover = Callable[[Flow], list[Xml]]


def call(name: str, file: str, **options: object) -> Xml:
    where = {"specification_method": "filename", "filename": f"{HERE}/{file}"}
    return {"name": name, "type": "TRANS", **where, "wait_until_finished": True, **options}


def read_variables(flow: Flow, names: list[str]) -> None:
    flow.fields = [Field(name.lower(), "String") for name in names]
    rows = [{"name": name.lower(), "variable": f"${{{name}}}", "type": "String", "trim_type": "none"} for name in names]
    flow.last = flow.place("GetVariable", {"fields": listed(rows)})


def result_rows(flow: Flow) -> list[Xml]:
    flow.then("RowsToResult", {})
    flow.save("first.ktr")
    rows = [{"name": f.name, "type": f.type, "length": -1, "precision": -1} for f in flow.fields]
    flow.last = flow.place("RowsFromResult", {"fields": listed(rows)})
    return [call("Second", "second.ktr")]


def variables(flow: Flow) -> list[Xml]:
    fields = flow.some(3, *COMMON)
    names = [f"VALUE_{n}" for n in range(len(fields))]
    rows = [
        {"field_name": f.name, "variable_name": name, "variable_type": "PARENT_JOB", "default_value": flow.one("", "0")}
        for f, name in zip(fields, names)
    ]
    flow.then("SampleRows", {"linesrange": flow.one(1, 2)})
    flow.then("SetVariable", {"fields": listed(rows), "use_formatting": flow.chance(0.6)})
    flow.save("first.ktr")
    flow.parameters = ["BRANCH"]
    read_variables(flow, [*names, "BRANCH"])

    is_number = fields[0].type in NUMERIC and flow.chance(0.6)
    test = {"name": "Test", "type": "SIMPLE_EVAL", "valuetype": "variable", "variablename": "${VALUE_0}"}
    how = {
        "fieldtype": "number" if is_number else "string",
        "comparevalue": literal(flow.rng, fields[0])[0],
        "successcondition": flow.one("equal", "different", "contains", "notcontains", "startswith", "endswith"),
        "successnumbercondition": flow.one("equal", "different", "smaller", "smallequal", "greater", "greaterequal"),
    }
    branches = [
        call(name, "second.ktr", parameters={"parameter": {"name": "BRANCH", "value": name}}) for name in ("Yes", "No")
    ]
    return [{**test, **how}, *branches]


def each_row(flow: Flow) -> list[Xml]:
    fields = flow.some(3, *COMMON)
    flow.then("SampleRows", {"linesrange": "1..4"})
    flow.then("RowsToResult", {})
    flow.save("first.ktr")
    flow.parameters = [f"VALUE_{n}" for n in range(len(fields))]
    flow.appends = True
    read_variables(flow, flow.parameters)
    given = [{"name": name, "stream_name": f.name} for f, name in zip(fields, flow.parameters)]
    return [call("Second", "second.ktr", exec_per_row=True, params_from_previous=True, parameters={"parameter": given})]


def document(name: str, following: list[Xml]) -> bytes:
    """The entries run one after another, but the two after a test are its branches."""
    entries: list[Xml] = [{"name": "Start", "type": "SPECIAL", "start": True}, call("First", "first.ktr"), *following]
    links = [("Start", "First", True), ("First", following[0]["name"], True)]
    links += [("Test", branch["name"], outcome) for branch, outcome in zip(following[1:], (True, False))]
    hops = [
        {"from": a, "to": b, "from_nr": 0, "to_nr": 0, "enabled": True, "evaluation": outcome}
        | {"unconditional": a == "Start"}
        for a, b, outcome in links
    ]
    placed = [
        dict(entry) | {"draw": True, "nr": 0, "xloc": 64 + 160 * n, "yloc": 64} for n, entry in enumerate(entries)
    ]
    content = xml({"name": name, "entries": {"entry": placed}, "hops": {"hop": hops}})
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<job>\n{content}</job>\n'.encode()


HANDOVERS: list[Handover] = [result_rows, variables, each_row]
