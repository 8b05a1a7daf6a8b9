"""Label Studio's JSON export: tasks, each with its data and what annotators chose or marked."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from tfsent.data.cells import DISPUTED, UNANNOTATED

_LOOKED_AHEAD = 10_000
type Result = dict[str, Any]


def is_task(record: Any) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("data"), dict)
        and isinstance(record.get("annotations", record.get("completions")), list)
    )


def records(tasks: Iterator[Any]) -> Iterator[Any]:
    """Only a project that marks spans gets a column of them."""
    head = list(islice(tasks, _LOOKED_AHEAD))
    marks = any(_terms(each) for task in filter(is_task, head) for each in _annotations(task))
    return (_flattened(task, marks) if is_task(task) else task for task in chain(head, tasks))


def _annotations(task: dict[str, Any]) -> list[list[Result]]:
    given = task.get("annotations") or task.get("completions") or ()
    return [each.get("result") or [] for each in given if not each.get("was_cancelled")]


def _flattened(task: dict[str, Any], marks: bool) -> dict[str, Any]:
    """The task's data, and a column such as `label (sentiment)` for each question asked."""
    answers: dict[str, list[list[str]]] = {}
    for result in chain.from_iterable(annotations := _annotations(task)):
        value = result.get("value") or {}
        chosen = _chosen(value) or ([value["rating"]] if "rating" in value else [])
        if chosen and not (marks and "start" in value):
            name = f"label ({result.get('from_name', 'choice')})"
            answers.setdefault(name, []).append(sorted(map(str, chosen)))
    record = {"id": task.get("id"), **task["data"]}
    for name, (first, *others) in answers.items():
        agreed = first if all(other == first for other in others) else [DISPUTED]
        record[name] = agreed if len(agreed) > 1 else agreed[0]
    if marks:
        marked: list[Any] = [*map(_terms, annotations)]
        terms, *rivals = marked or [UNANNOTATED]
        record["marked terms"] = terms if all(each == terms for each in rivals) else DISPUTED
    return record


def _chosen(value: dict[str, Any]) -> list[Any]:
    return value.get("choices") or [path[-1] for path in value.get("taxonomy", ())]


def _terms(results: list[Result]) -> list[dict[str, Any]]:
    """A choice made for a region is its label. The region's own then only says `Aspect`."""
    regions: dict[tuple[int, int], dict[str, Any]] = {}
    for value in (result.get("value") or {} for result in results):
        if type(value.get("start")) is type(value.get("end")) is int:
            regions.setdefault((value["start"], value["end"]), {}).update(value)
    return [
        {"term": value.get("text"), "start": start, "end": end, "label": label}
        for (start, end), value in sorted(regions.items())
        for label in _chosen(value) or value.get("labels") or ()
    ]
