#!/usr/bin/env bash
# Retrains the shipped counter-group models. Run it after changing a shipped roster, or how the engine fights.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
train() { "${PYTHON:-python}" -m sandbox train som -o "$folder" "$@"; }

train --roster balanced
train --roster glest
train --roster paper
train --roster balanced --model battle --set battles=3000
train --roster glest --model battle --set battles=8000
train --roster paper --model battle --set battles=3000
rm -f assets/models/{paper,battle}-*.npz
mv "$folder"/*.npz assets/models/
rmdir "$folder"
