"""Runs recorded calls on another Python's runtime: replay.py PACKAGE < calls.json > outputs.json"""

import json
import sys
from importlib import import_module

import numpy as np


def run_first_graph(interpreter, **arrays):
    for detail in interpreter.get_input_details():
        interpreter.set_tensor(detail["index"], arrays[detail["name"]])
    interpreter.invoke()
    return {d["name"]: interpreter.get_tensor(d["index"]) for d in interpreter.get_output_details()}


def replay(package, path, calls):
    interpreter = import_module(f"{package}.interpreter").Interpreter(path, num_threads=1)
    interpreter.allocate_tensors()
    results = []
    for signature, inputs in calls:
        arrays = {name: np.array(values, np.int32) for name, values in inputs.items()}
        if signature is None:
            outputs = run_first_graph(interpreter, **arrays)
        else:
            outputs = interpreter.get_signature_runner(signature)(**arrays)
        results.append({name: values.tolist() for name, values in outputs.items()})
    return results


if __name__ == "__main__":
    json.dump(replay(sys.argv[1], *json.load(sys.stdin)), sys.stdout)
