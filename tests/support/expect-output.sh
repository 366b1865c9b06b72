#!/usr/bin/env bash
# Usage: expect-output.sh FILE COMMAND...
# Passes if the command succeeds and prints exactly what the file holds.
set -euo pipefail
"${@:2}" | diff -u "$1" -
