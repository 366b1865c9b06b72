#!/usr/bin/env bash
# Usage: surface.sh BUILD_FOLDER C_COMPILER C++_COMPILER
#
# The THC library and its headers have the historical prototypes, hold exactly what the lock has published, and export
# nothing that the tests do not use.
set -euo pipefail
build=$1
source=$(realpath "$(dirname "$0")/../../..")
table=$source/tests/unit/thc/thc-functions.tsv
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# A program for each header, which includes nothing else. Taking the address shows that the header declares the
# function, and declaring it again that the types are the same.
for header in $(tail -n +2 "$table" | cut -f 4 | sort -u); do
  awk -F '\t' -v header="$header" '
    BEGIN { print "#include \"" header "\"" }
    $4 == header { print $2 " (*address_of_" $1 ")(" $3 ") = &" $1 ";\n" $2 " " $1 "(" $3 ");" }
    END { print "int main(void) { return 0; }" }' "$table" >"$work/$header.c"
  flags=(-Wall -Wextra -Wpedantic -Werror -I"$build/include/THC" "$work/$header.c" -L"$build/lib" -ltorch_capi_thc -o "$work/program")
  "$2" -std=c99 "${flags[@]}"
  "$3" -x c++ "${flags[@]}"
done
count=$(cat "$work"/*.c | grep -c address_of_)
echo "$count historical prototypes"
((count == 137))

symbols() { nm --dynamic --format=posix "$@" | cut -d ' ' -f 1 | sort; }
diff <(grep -v '^#' "$source/spec/thc.lock") <(CC=$2 "$source/scripts/thc-declarations" "$build")
symbols --defined-only "$build/lib/libtorch_capi_thc.so" >"$work/exports"
diff "$work/exports" <(sed -n 's/^extern [^(]*[ *]\([A-Za-z0-9_]*\)(.*/\1/p' "$source/spec/thc.lock" | sort)
diff "$work/exports" <(symbols --undefined-only "$build/bin/thc_tests" | grep -E '^(TH|capi_thc_)')
echo "$(wc -l <"$work/exports") exports"
