#!/usr/bin/env bash
# Usage: python-packages.sh PYTHON FOLDER PACKAGE...
# Installs into FOLDER, which must be on PYTHONPATH, the packages that this Python lacks. Its own environment may be
# the user's, which is not ours to add to.
set -euo pipefail
for package in "${@:3}"; do
  "$1" -c "import $package" 2>/dev/null || "$1" -m pip install --quiet --disable-pip-version-check --target "$2" "$package"
done
