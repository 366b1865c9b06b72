#!/usr/bin/env bash
# scripts/check-includes and scripts/check-locks refuse what they are there to refuse.
set -euo pipefail
scripts=$(realpath "$(dirname "$0")/../../../scripts")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Takes the words that the command must fail with, and the command.
refuses() {
  local output
  if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    echo "expected a failure with '$1', but got: $output" >&2
    exit 1
  fi
}

# Checks a tree whose one file includes that header.
including() {
  rm -rf tree
  mkdir -p tree/{src,generator,include,tool,examples,bench} "tree/$(dirname "$1")"
  echo "#include $2" >"tree/$1"
  "$scripts/check-includes" tree
}

including src/runtime/tensor/a.cpp '"runtime/device/b.h"'
including src/runtime/weights/pickle/a.cpp '"declared/tensor/b.h"'
including src/unmanaged/a.h '"runtime/models/b.h"'
refuses "src/runtime/device may not" including src/runtime/device/a.cpp '"runtime/tensor/b.h"'
refuses "src/runtime/device may not" including src/runtime/device/a.cpp '"declared/tensor/b.h"'
refuses "src/runtime/tensor may not" including src/runtime/tensor/a.cpp '"runtime/weights/pickle/b.h"'
refuses "src/runtime/base may not" including src/runtime/base/a.h '"core/error.h"'
refuses "src/managed may not" including src/managed/a.cpp '<ATen/ATen.h>'
refuses "generator/emit may not" including generator/emit/a.cpp '"parse/spec.h"'
refuses "tool may not" including tool/a.cpp '"process/visit.h"'
refuses "a relative path" including src/runtime/base/a.cpp '"../optim/b.h"'
refuses "has no row" including src/runtime/a.cpp '<vector>'
refuses "has no row" including src/runtime/new/a.cpp '<vector>'

mkdir scripts spec
cp "$scripts/check-locks" scripts
touch spec/locked-since.txt
printf '%s\n' old >spec/names.lock
git init --quiet
commit() { git add spec && git -c user.name=test -c user.email=test@example.org commit --quiet --message=lock; }
locked() { printf '%s\n' "$@" >spec/names.lock && scripts/check-locks; }
commit
locked '# Since 0.1.0' old '# Since 0.2.0' new
commit
refuses "0.2.0 new" locked '# Since 0.1.0' old
refuses "0.2.0 new" locked '# Since 0.1.0' new old
refuses "0.1.0 old" locked '# Since 0.2.0' new old
