#!/usr/bin/env bash
# Checks the CUDA back end on a machine with a GPU, within ten minutes.
#
#     tools/check_on_gpu.sh [FOLDER [PART...]]
#
# The parts are backend (its own tests), race (against JAX), networks (beside the peers, then a profile of the slowest)
# and suite (all other tests). Each writes to FOLDER as it goes, and summary.txt has the outcomes. Run it again with the
# same FOLDER to go on: tests that have passed are left out.
#
# It needs `pip install -e ".[dev,cuda]" "jax[cuda13]"`, and uses nvidia-cudnn-cu13 if that is there. The peers of the
# networks are those of tensorflow and onnxruntime-gpu that PEER_PYTHON has. LIMIT and TEST_LIMIT are in seconds.
set -uo pipefail
folder=$(realpath -m "${1:-${TMPDIR:-/tmp}/fuseflow-gpu-check}")
[ $# -gt 1 ] && parts=("${@:2}") || parts=(backend race networks suite)
cd "$(dirname "$0")/.." && mkdir -p "$folder" || exit
LIMIT=${LIMIT:-560} TEST_LIMIT=${TEST_LIMIT:-100} status=0
export FUSEFLOW_BACKEND=${FUSEFLOW_BACKEND:-cuda} PYTHONUNBUFFERED=1 XLA_PYTHON_CLIENT_PREALLOCATE=false
export PYTHONPATH=$PWD:$PWD/tools${PYTHONPATH:+:$PYTHONPATH}

say() { echo "$*" | tee -a "$folder/summary.txt"; }

# within SECONDS LOG COMMAND...: it gets less if the whole has less left, and all that is left if it is the only part.
within() {
    local left=$((LIMIT - SECONDS)) seconds=$1 log=$2 start=$SECONDS code=124
    ((seconds > left || ${#parts[@]} == 1)) && seconds=$left
    if ((seconds > 0)); then
        timeout --signal INT --kill-after 10 "$seconds" "${@:3}" 2>&1 | tee -a "$folder/$log.txt"
        code=$?
    fi
    case $code in
        0) say "$log: passed in $((SECONDS - start)) s" ;;
        124 | 137) say "$log: ran out of time" ;;
        *) say "$log: FAILED with status $code" ;;
    esac
    ((code == 0)) || status=1
    return $code
}

# A signal cannot end a test that hangs in the driver, so a thread ends its worker, which is then replaced.
tests() {
    within "$1" tests python -m pytest -q -n auto --maxprocesses 12 --max-worker-restart 100 -p no:cacheprovider \
        --timeout "$TEST_LIMIT" --timeout-method thread -p pytest_journal --journal "$folder/journal.txt" "${@:2}"
    say "$(python tools/pytest_journal.py "$folder/journal.txt")"
}

backend() { tests 90 tests/backends/cuda; }

suite() { tests "$LIMIT"; }

race() { within 100 race python benchmarks/race.py --gpu --rounds 1 --seconds 0.2; }

networks() {
    local engines=fuseflow slowest peer=${PEER_PYTHON:-python}
    has() { "$peer" -c "import importlib.util as u; exit(not u.find_spec('$1'))"; }
    has tensorflow && engines+=,tf,tf-xla
    has onnxruntime && python -c "import tf2onnx" 2>/dev/null && engines+=,onnxruntime
    [ $engines = fuseflow ] && say "networks: PEER_PYTHON has no peer"
    within 170 networks env PEER_PYTHON="$peer" \
        python benchmarks/networks/race.py --gpu --on $engines --rounds 1 --seconds 0.3
    # The one that is furthest behind its best peer; without peers, the one with the longest step.
    slowest=$(awk '$3 == "step" {print $4 + 0, $1} $2 == "fuseflow" {print 1e6 + 1e6 / $3, $1}' "$folder/networks.txt" |
        sort -g | awk 'NR == 1 {print $2}')
    [ -z "$slowest" ] || within 30 profile python -m fuseflow profile benchmarks/networks/race.py -- "$slowest" --child fuseflow
}

for part in "${parts[@]}"; do
    [[ $part =~ ^(backend|race|networks|suite)$ ]] || { echo "There is no part named $part" >&2; exit 2; }
done
nvidia-smi >"$folder/machine.txt" 2>&1
within 60 machine python -c "import fuseflow as tf; print(tf.Session().list_devices()[1].physical_device_desc)" || exit
for part in "${parts[@]}"; do "$part"; done
printf '\n== %s\n' "$folder/summary.txt"
cat "$folder/summary.txt"
exit $status
