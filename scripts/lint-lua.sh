#!/usr/bin/env bash
# Lints each script as the server gets it: after the prelude and the parts that scripts share.
set -euo pipefail
cd "$(dirname "$0")/../src"

lua=store/commit/lua
shared=("$lua"/{prelude,forms}.lua store/container/{parts,stream,list,sorted_set,pending}.lua "$lua"/{items,effects}.lua)
for script in "$lua"/*.lua framework/*/*.lua; do
    [[ " ${shared[*]} " == *" $script "* ]] && continue
    # No script uses every shared function, so unused ones (211) are expected.
    cat "${shared[@]}" "$script" |
        luacheck - --filename "$script" --quiet --std lua51 --ignore 211 \
            --read-globals redis cmsgpack KEYS ARGV
done
luacheck ../scripts/demo.lua --quiet --std lua51 --read-globals redis cjson ARGV
