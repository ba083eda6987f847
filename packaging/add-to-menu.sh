#!/bin/sh
# Adds ForwardFit, in the folder where it was unpacked, to this user's application menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/forwardfit.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/forwardfit.desktop"
    printf 'Exec="%s/forwardfit" %%f\n' "$here"
} > "$data/applications/forwardfit.desktop"
echo "ForwardFit is now in the application menu."
