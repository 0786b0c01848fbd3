#!/bin/sh
for part in "$(dirname "$0")"/lib/*.sh; do . "$part"; done

echo "$(greeting), ${1:-World}!"
