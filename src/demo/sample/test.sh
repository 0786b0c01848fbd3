#!/bin/sh
for part in lib/*.sh; do . "$part"; done

expect() {
    [ "$1" = "$2" ] || { echo "expected '$1', got '$2'"; exit 1; }
    echo "ok: $1"
}

for test in tests/*.sh; do . "$test"; done
