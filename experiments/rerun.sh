#!/bin/sh
# Reruns docs/experiments.md. From the project's root: experiments/rerun.sh DATA OUT [OPTIONS OF python -m experiments]
# DATA holds avatars/, real/ and simulation/.
set -eu
data=$1 out=$2
shift 2

depth-people simulate --kind portraits --scenes 40 --seed 4 --assets "$data/simulation" --out "$out/simulated" --jobs 1
python -m experiments --people "$data/avatars" "$out/simulated" --pixels 1000 --out "$out" "$@" --masks \
    "$data"/real/idiap_* "$data"/real/ist_* "$data"/real/itop_* "$data"/real/panoptic_* "$data"/real/pcl_* \
    "$data"/real/uva_* "$data"/real/vosf_*
