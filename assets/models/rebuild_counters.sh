#!/usr/bin/env bash
# Retrains the shipped counter-group models. Run it after changing a shipped roster, or how the engine fights.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
train() { "${PYTHON:-python}" -m sandbox train som -o "$folder" "$@"; }

train --roster balanced
train --roster glest
train --roster paper
# `glest`, `skirmish` and `priced` differ only in their prices, and so share their models.
train --roster priced --model battle --set battles=11000
train --roster balanced --model battle --set battles=1500
train --roster paper --model battle --set battles=1500
rm -f assets/models/{paper,battle}-*.npz
mv "$folder"/*.npz assets/models/
rmdir "$folder"
