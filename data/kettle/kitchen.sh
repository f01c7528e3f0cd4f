#!/bin/sh
# Stands where old scripts expect Kettle's Kitchen.
exec "$(dirname "$(readlink -f "$0")")/../../../bin/ladle-kitchen" "$@"
