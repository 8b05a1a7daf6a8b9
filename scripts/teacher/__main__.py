"""python -m scripts.teacher DATA... -o teacher.csv"""

import sys

import typer

from tfsent.errors import TfsentError

from .command import label

try:
    typer.run(label)
except TfsentError as error:
    sys.exit(f"Error: {error}")
except ModuleNotFoundError as error:
    sys.exit(f"Error: {error}. Install the teacher's packages: pip install -e '.[teacher]'")
