#!/usr/bin/env bash
# Usage: pack.sh BUILD ARCHIVE
#
# Packs the kit for a GPU machine, from a build of the target cuda_programs.
set -euo pipefail
build=$(realpath "$1")
archive=$(realpath "$2")
cd "$(dirname "$0")/../../.."

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
kit=$staging/torch-capi-gpu-kit
mkdir -p "$kit"/{bin,lib,stand-in,share/torch_capi}

cp "$build"/bin/{torch-capi,cuda_tests,sweep_tests,thc_tests,rank,gpu} "$kit/bin"
cp "$build"/lib/libtorch_capi{.so.1,_thc.so.1,_cuda.so} "$kit/lib"
ln -s libtorch_capi.so.1 "$kit/lib/libtorch_capi.so"
cp "$build/tests/stand-in/libcuda.so.1" "$kit/stand-in"
cp "$build/share/torch_capi/manifest.json" "$kit/share/torch_capi"
cp tests/device/kit/run.py LICENSE "$kit"
cp --parents tests/device/gpu/pytorch_test.py tests/parity/python/{binding,capsules,values}.py \
  tests/process/distributed/ranks_test.py tests/parity/sweep/tailored-inputs.txt tests/support/libtorch-ffi-names.tsv \
  examples/python/torch_capi.py examples/export/resnet.py bench/{gpu,program_runner,pytorch/workloads}.py "$kit"

# The libraries that the programs need, but for those of LibTorch and those that any system has.
ldd "$build"/bin/{sweep_tests,gpu} | awk '$1 ~ /^lib(ffi|yaml-cpp|benchmark|z)\./ { print $3 }' | sort -u |
  xargs -d '\n' cp --target-directory "$kit/lib"

# With no path of this machine left in them, they take the LibTorch that run.py names.
for file in "$kit"/bin/* "$kit"/lib/libtorch_capi*.so.1 "$kit/lib/libtorch_capi_cuda.so"; do
  strip "$file"
  # shellcheck disable=SC2016 # It is for the loader.
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$file"
done

tar --create --gzip --file "$archive" --directory "$staging" --owner 0 --group 0 torch-capi-gpu-kit
