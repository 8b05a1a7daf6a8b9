#!/usr/bin/env bash
# `java`, with the library's own code and a real LiteRT under it. Builds what is out of date.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
source "$project/../.ci/tools.sh"

{
  apt_install libjna-java libandroid-json-java junit4
  command -v javac >/dev/null || apt_install default-jdk-headless
  # The arguments of LiteRT's C functions change between releases.
  cached litert unpack_wheels ai-edge-litert==2.5.1
} >&2 </dev/null

jars=$(printf ':/usr/share/java/%s.jar' jna com.android.json junit4 hamcrest)
mapfile -t sources < <(
  find "$project"/{jvm,library/src/main,app/src/androidTest} -name '*.java' | sort
  printf '%s\n' "$project"/app/src/main/java/org/tfsent/demo/{Example,Latency,ModelWorker}.java
)
compile() {
  javac -encoding UTF-8 -Xlint:all,-path -Werror -cp "$jars" -d . "${sources[@]}"
}
cached jvm-classes compile "$(cat "${sources[@]}" | sha256sum)"

# A fixed heap, touched at once, so that any growth of the process is native memory.
exec java -Xms32m -Xmx32m -XX:+AlwaysPreTouch -XX:+UseSerialGC \
  -Djna.library.path="$TFSENT_TOOLS/litert/ai_edge_litert" \
  -cp "$TFSENT_TOOLS/jvm-classes$jars" "$@"
