#!/bin/sh
# What /memkit:permissions runs. It exits 0, since the host would show a failure as an error of its own.
memkit=${MEMKIT_HOME:-$HOME/.memkit}/bin/memkit
if [ ! -e "$memkit" ]; then
  echo "No rules were added, because memkit is not set up yet. That begins when a new session starts."
  echo "Run /memkit:permissions again when memkit has said that it is set up."
elif ! "$memkit" install --target claude-code --pre-approve --no-backfill 2>&1; then
  echo "The rules could not be added. In a terminal, run: memkit install --target claude-code --pre-approve"
fi
