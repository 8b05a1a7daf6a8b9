"""The Android library on the JVM.

It reaches LiteRT through the test stand-in, not through Android's JNI, so this shows the library's
own cost and says nothing about a phone.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

JAVA = Path(__file__).parents[1] / "android_demo" / "jvm" / "java.sh"


def java_median_us(model: Path, texts: list[str]) -> float:
    done = subprocess.run(
        [JAVA, "org.tfsent.jvm.Main", "time", model],
        input="".join(json.dumps([text, None]) + "\n" for text in texts),
        env=os.environ | {"PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)["p50"]
