#!/bin/bash
if [ "$(cat /app/total.txt)" = 4721 ]; then
  echo 1 > /logs/verifier/reward.txt
else
  echo 0 > /logs/verifier/reward.txt
fi
