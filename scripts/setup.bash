# shellcheck shell=bash disable=SC2034
# The set-up that scripts/quickstart and scripts/test share. Source it with the command's arguments.
#
# It gets what is missing and configures the build. It leaves the repository as the working folder, `build` as the
# build folder, `preset` as its preset, and in `extra` the arguments that came after "--".

usage() {
  cat <<END
usage: $0 [--cpu | --libtorch PATH] [--declarations FILE] [--preset NAME] [-- ARGUMENTS FOR CTEST OR bench/table.py]

  --cpu                a PyTorch without CUDA, which is a far smaller download: conda-forge's, installed into .venv-cpu
  --libtorch PATH      a Python, or a Python environment, that has torch; or a LibTorch folder. Also \$CAPI_LIBTORCH.
                       By default, the one named last time, or else PyTorch's wheel, installed into .venv
  --declarations FILE  Declarations.yaml, for a LibTorch folder that has none. Also \$CAPI_DECLARATIONS
  --preset NAME        a preset of CMakePresets.json, by default "default"
END
}

preset=default
extra=()
cpu=
while (($#)); do
  case $1 in
    --cpu) cpu=yes && shift && continue ;;
    --libtorch) cpu='' CAPI_LIBTORCH=${2:?--libtorch needs a path} ;;
    --declarations) CAPI_DECLARATIONS=${2:?--declarations needs a file} ;;
    --preset) preset=${2:?--preset needs a name} ;;
    --) extra=("${@:2}") && break ;;
    -h | --help) usage && exit 0 ;;
    *) echo "error: unknown argument '$1'" >&2 && usage >&2 && exit 2 ;;
  esac
  shift 2
done

if [[ -n $cpu ]]; then
  CAPI_LIBTORCH=$(dirname "${BASH_SOURCE[0]}")/../.venv-cpu
  CAPI_DECLARATIONS=
  "$(dirname "${BASH_SOURCE[0]}")/install-packages" python
  "$(dirname "${BASH_SOURCE[0]}")/conda-env" "$CAPI_LIBTORCH" "pytorch ==2.13.0 cpu_generic*" pyyaml pip
fi

# Links are kept: a virtual environment's python is a link to one that has no torch.
if [[ -n ${CAPI_LIBTORCH:-} ]]; then
  [[ -e $CAPI_LIBTORCH ]] || CAPI_LIBTORCH=$(command -v "$CAPI_LIBTORCH" || echo "$CAPI_LIBTORCH")
  CAPI_LIBTORCH=$(realpath --no-symlinks --canonicalize-existing "$CAPI_LIBTORCH")
fi
if [[ -n ${CAPI_DECLARATIONS:-} ]]; then CAPI_DECLARATIONS=$(realpath --canonicalize-existing "$CAPI_DECLARATIONS"); fi

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
case $preset in
  default | ci) build=build ;;
  *) build=build-$preset ;;
esac

# What is not named is what build/ was last configured with.
remembered() { sed -n "s/^$1:[A-Z]*=//p" build/CMakeCache.txt; }
if [[ -z ${CAPI_LIBTORCH:-} && -f build/configured-as ]]; then
  CAPI_LIBTORCH=$(remembered CAPI_LIBTORCH)
  CAPI_DECLARATIONS=${CAPI_DECLARATIONS:-$(remembered CAPI_DECLARATIONS)}
fi
export CAPI_LIBTORCH=${CAPI_LIBTORCH:-}
settings=("-DCAPI_LIBTORCH=$CAPI_LIBTORCH" "-DCAPI_DECLARATIONS=${CAPI_DECLARATIONS:-}")

scripts/install-packages build

# Once configured, the build tool runs CMake again by itself when it must.
wanted="$preset ${settings[*]}"
if [[ ! -f $build/configured-as || $(<"$build/configured-as") != "$wanted" ]]; then
  echo "==> Configuring $build"
  rm -f "$build/configured-as"
  cmake --preset "$preset" "${settings[@]}"
  echo "$wanted" >"$build/configured-as"
fi

# More jobs than cores only take more memory: each compiles LibTorch's headers.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
