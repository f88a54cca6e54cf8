"""A model for flawline.toml that gives the stored reply to the prompt on standard input, and fails if there is none."""

import hashlib
import json
import sys
from pathlib import Path

lines = Path(__file__).with_name("replies.jsonl").read_text(encoding="utf-8").splitlines()
replies = {row["prompt_sha256"]: row["text"] for row in map(json.loads, lines)}
asked = hashlib.sha256(sys.stdin.buffer.read().strip()).hexdigest()
if asked not in replies:
    sys.exit("No reply to this prompt is stored.")
sys.stdout.buffer.write(replies[asked].encode())
