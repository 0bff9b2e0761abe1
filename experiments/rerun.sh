#!/bin/sh
# Reruns docs/experiments.md. From the project's root: experiments/rerun.sh DATA OUT [OPTIONS OF python -m experiments]
# DATA holds avatars/ and real/; without them, only simulated data is used. ASSETS names the simulator's assets folder.
set -eu
data=$1 out=$2
shift 2

assets=${ASSETS:-out/assets}
[ -d "$assets" ] || assets=$data/simulation
if [ ! -d "$assets" ]; then
    echo "There are no assets (make assets), so the simulated people have no further clothes, avatars or motion."
    assets=
fi
depth-people simulate --kind portraits --scenes 40 --seed 4 ${assets:+--assets "$assets"} --out "$out/simulated" --jobs 1

set -- --simulate ${assets:+--assets "$assets"} --out "$out" "$@"
if [ -d "$data/avatars" ] && [ -d "$data/real" ]; then
    python -m experiments "$@" --people "$data/avatars" "$out/simulated" --masks \
        "$data"/real/idiap_* "$data"/real/ist_* "$data"/real/itop_* "$data"/real/panoptic_* "$data"/real/pcl_* \
        "$data"/real/uva_* "$data"/real/vosf_*
else
    echo "The test data is not in $data, so all results are on simulated data."
    python -m experiments "$@" --people "$out/simulated"
fi
