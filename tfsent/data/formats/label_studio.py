"""Label Studio's JSON export: tasks, each with its data and what annotators chose."""

from typing import Any

from tfsent.data.cells import DISPUTED


def is_task(record: Any) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("data"), dict)
        and isinstance(record.get("annotations", record.get("completions")), list)
    )


def flattened(task: dict[str, Any]) -> dict[str, Any]:
    """The task's data, and a column such as `label (sentiment)` for each question asked."""
    answers: dict[str, list[list[str]]] = {}
    for annotation in task.get("annotations") or task.get("completions") or ():
        for result in () if annotation.get("was_cancelled") else annotation.get("result") or ():
            value = result.get("value") or {}
            chosen = value.get("choices") or [path[-1] for path in value.get("taxonomy", ())]
            if chosen := chosen or ([value["rating"]] if "rating" in value else []):
                name = f"label ({result.get('from_name', 'choice')})"
                answers.setdefault(name, []).append(sorted(map(str, chosen)))
    record = {"id": task.get("id"), **task["data"]}
    for name, (first, *others) in answers.items():
        agreed = first if all(other == first for other in others) else [DISPUTED]
        record[name] = agreed if len(agreed) > 1 else agreed[0]
    return record
