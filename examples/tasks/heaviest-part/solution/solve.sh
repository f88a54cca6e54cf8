#!/bin/bash
sort -t, -k2 -n /app/parts.csv | tail -n 1 | cut -d, -f1 > /app/heaviest.txt
