"""Exponential fit of the proper time elapsed beyond the trigger's minimum distance."""
import json, numpy as np, pandas as pd
d = pd.read_csv('data/decays.csv').dropna().drop_duplicates()
P, X = d[['px','py','pz']].values, d[['x','y','z']].values
p = np.linalg.norm(P, axis=1); L = (P*X).sum(1)/p
miss = np.linalg.norm(X - P*(L/p)[:,None], axis=1)
k = (L > 0.3) & (miss < 0.03)          # decay must lie on the line of flight
t = ((L-0.3)*5.0/p/0.299792458)[k]     # memoryless: exponential with the same lifetime
r = dict(lifetime=float(t.mean()), lifetime_error=float(t.mean()/np.sqrt(len(t))))
json.dump(r, open('result.json','w'), indent=1); print(r, len(t), 'std/mean', t.std()/t.mean())
