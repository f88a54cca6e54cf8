"""Tag and probe with an efficiency that is piecewise constant in phi; Horvitz-Thompson sum."""
import json, numpy as np, pandas as pd
from scipy.special import xlogy
d = pd.read_csv('data/events.csv').dropna().drop_duplicates()
s1, s2 = d.is_seen1.values == 1, d.is_seen2.values == 1
NB = 720
b1, b2 = [((d[c].values+np.pi)/(2*np.pi)*NB).astype(int) % NB for c in ('phi1','phi2')]
def estimate(w):
    n = np.bincount(b1, w*s2, NB)+np.bincount(b2, w*s1, NB)
    k = np.bincount(b1, w*(s1&s2), NB)+np.bincount(b2, w*(s1&s2), NB)
    # optimal partition of the circle, cut open where the efficiency is on its plateau
    sm = lambda a: sum(np.roll(a, i) for i in range(-20, 21))
    sh = np.argmax(sm(k)/sm(n)); N, K = [np.r_[0, np.cumsum(np.roll(a, -sh))] for a in (n, k)]
    best = np.zeros(NB+1); last = np.zeros(NB+1, int)
    for j in range(1, NB+1):
        a, b = N[j]-N[:j], K[j]-K[:j]; e = b/np.maximum(a, 1)
        v = best[:j]+xlogy(b, e)+xlogy(a-b, 1-e)-14-1e9*(a < 100)
        last[j] = v.argmax(); best[j] = v.max()
    eff = np.zeros(NB); j = NB; seg = []
    while j:
        i = last[j]; eff[i:j] = (K[j]-K[i])/(N[j]-N[i])
        seg.append((round(float((i+sh) % NB/NB*2*np.pi-np.pi), 3), round(float(eff[i]), 3))); j = i
    eff = np.roll(eff, sh); P = 1-(1-eff[b1])*(1-eff[b2])
    return (w/P).sum(), sorted(seg)
N, seg = estimate(np.ones(len(d)))
rng = np.random.default_rng(1)
var = np.var([estimate(rng.poisson(1, len(d)))[0] for _ in range(400)], ddof=1)
# the question is the number that did decay in these runs, so its own Poisson variance is taken out
r = dict(n_decays=float(N), n_decays_error=float(np.sqrt(var-N)))
json.dump(r, open('result.json','w'), indent=1); print(r, np.sqrt(var), '(start phi, efficiency):', seg)
