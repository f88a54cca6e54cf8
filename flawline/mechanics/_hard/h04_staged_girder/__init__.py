"""H04: a girder is built out on hangers, lands on a bearing, becomes composite and is overloaded."""
