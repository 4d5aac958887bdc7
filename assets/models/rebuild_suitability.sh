#!/usr/bin/env bash
# Retrains the shipped suitability nets: all, or those named. Run it after changing how the engine fights.
set -euo pipefail
cd "$(dirname "$0")/../.."
train() { "${PYTHON:-python}" -m sandbox train suitability --set "inputs=$net" -o "assets/models/suitability-$net.npz" ${JOBS:+--jobs "$JOBS"} "$@"; }

for net in ${*:-group paper sight battle}; do
    case $net in
    group) train battlefield walled_town river_crossings canyon --set invented=0.8 --set samples=8400 ;;
    paper) train flag_gate flag_pass --set mirror=true --set trials=12 ;;
    sight) train flag_gate flag_pass flag_two_gates --set nets=3 --set trials=9 ;;
    *) train battlefield walled_town river_crossings --set samples=5000 --set rounds=2 --set nets=3 --set trials=6 ;;
    esac
done
