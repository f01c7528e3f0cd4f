#!/bin/sh
# Stands where old scripts expect Kettle's Pan.
exec "$(dirname "$(readlink -f "$0")")/../../../bin/ladle-pan" "$@"
