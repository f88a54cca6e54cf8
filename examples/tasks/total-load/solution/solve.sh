#!/bin/bash
awk '{ sum += $1 } END { print sum }' /app/loads.txt > /app/total.txt
