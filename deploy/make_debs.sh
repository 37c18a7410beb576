#!/usr/bin/env bash
# Builds two Debian packages in build/: pakud, the server, and paku, the client.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/packages.sh build package
echo "Building..."
cmake -B build >/dev/null
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)" --target manuals >/dev/null
cpack --config build/CPackConfig.cmake -B build >/dev/null
ls build/*.deb
