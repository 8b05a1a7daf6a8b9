#!/usr/bin/env bash
# Checks the Android code without Google's SDK: builds an APK with Debian's tools, then runs the
# library on the JVM against a real LiteRT. The APK holds no LiteRT, so it is not for installing.
set -euo pipefail
source "$(dirname "$0")/../.ci/tools.sh"
cd "$REPOSITORY/android_demo"

make_work_folder

jvm/java.sh -version 2>"$work/log" || { cat "$work/log" >&2; exit 1; }
apt_install aapt android-framework-res zipalign
cached android unpack_debs bullseye amd64 libandroid-23-java dalvik-exchange
android_jar=$TFSENT_TOOLS/android/usr/share/java/com.android.android-23.jar
dx_jar=$TFSENT_TOOLS/android/usr/share/java/com.android.dx.jar

echo "Linking the resources"
mkdir -p "$work"/{assets,classes,generated,litert/org}
cp ../tfsent/bundled/*.tflite "$work/assets"
# Gradle adds the package from `namespace`.
sed 's/<manifest /&package="org.tfsent.demo" /' app/src/main/AndroidManifest.xml >"$work/manifest.xml"
aapt2 compile --dir app/src/main/res -o "$work/resources.zip"
aapt2 link -I /usr/share/android-framework-res/framework-res.apk --manifest "$work/manifest.xml" \
  --min-sdk-version 23 --target-sdk-version 37 -A "$work/assets" -0 .tflite \
  --java "$work/generated" -o "$work/linked.apk" "$work/resources.zip"
permissions=$(aapt2 dump permissions "$work/linked.apk")
if [[ $permissions == *uses-permission* ]]; then
  echo "The app must ask for no permission: $permissions" >&2
  exit 1
fi

echo "Compiling the library and the app for API 23"
mapfile -t sources < <(find {library,app}/src/main "$work/generated" -name '*.java')
cp -r "$TFSENT_TOOLS/jvm-classes/org/tensorflow" "$work/litert/org"
javac -source 8 -target 8 -encoding UTF-8 -Xlint:all,-options,-classfile,-deprecation -Werror \
  -bootclasspath "$android_jar" -cp "$work/litert" -d "$work/classes" "${sources[@]}"
# InterpreterApi.create is a static interface method. Gradle's D8 rewrites those for API 23; dx cannot.
java -cp "$dx_jar" com.android.dx.command.Main --dex --min-sdk-version=24 \
  --output="$work/classes.dex" "$work/classes"
jar -uf "$work/linked.apk" -C "$work" classes.dex
zipalign 4 "$work/linked.apk" "$work/demo.apk"

echo "Running the on-device tests on the JVM, with the models inside the APK"
jvm/java.sh -Dapk="$work/demo.apk" org.junit.runner.JUnitCore \
  org.tfsent.demo.{ClassifierTest,ModelWorkerTest} 2>"$work/log" || { cat "$work/log" >&2; exit 1; }

echo "Comparing Java with Python"
cd ..
# Python gets the stand-in's release of LiteRT, so that any difference is the library's.
PYTHONPATH=$TFSENT_TOOLS/litert "$PYTHON" -m pytest -q tests/portability/test_java.py "$@"
