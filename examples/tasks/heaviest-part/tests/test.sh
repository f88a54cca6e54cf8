#!/bin/bash
if [[ "$(cat /app/heaviest.txt)" == *flywheel* ]]; then
  echo 1 > /logs/verifier/reward.txt
else
  echo 0 > /logs/verifier/reward.txt
fi
