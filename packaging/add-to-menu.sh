#!/bin/sh
# Puts the app in this folder into your desktop's menu. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=applications/org.dicelab.dicelab.desktop
mkdir -p "$share"
cp -R "$here/share/." "$share/"
{ grep -v '^Exec=' "$here/share/$entry"; printf 'Exec="%s/dicelab" %%f\n' "$here"; } > "$share/$entry"
echo "dicelab is now in the menu."
