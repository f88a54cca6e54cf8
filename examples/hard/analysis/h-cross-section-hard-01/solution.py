"""Z cross-section, corrected for dead eta-phi regions and for runs with a weak trigger."""
import json
import numpy as np, pandas as pd
d = pd.concat([pd.read_csv(f'data/stream_{s}.csv') for s in 'ab'], ignore_index=True).dropna()
n0 = len(d)   # Event is numbered per stream, so it does not identify a collision
d = d.drop_duplicates(['Run', 'time', 'pt1', 'eta1', 'phi1', 'pt2', 'eta2', 'phi2'])
sim = pd.read_csv('data/simulation.csv')
lumi = pd.read_csv('data/runs.csv').set_index('Run').luminosity
wrap = lambda x: (x+np.pi) % (2*np.pi)-np.pi
eta, phi = np.r_[d.eta1, d.eta2], np.r_[d.phi1, d.phi2]

def inside(e, p, h):
    return (e > h[0]) & (e < h[1]) & ((p-h[2]) % (2*np.pi) < h[3])
def find_hole(holes):
    """The empty rectangle in which phi symmetry predicts the most muons."""
    es = np.linspace(-2.4, 2.4, 49); best = (0, None)
    e, p = eta, phi
    for h in holes:     # fill in the holes that are already known
        a, b = np.meshgrid(np.linspace(h[0], h[1], 40), wrap(h[2]+np.linspace(0, h[3], 800)))
        e, p = np.r_[e, a.ravel()], np.r_[p, b.ravel()]
    o = np.argsort(p); e, p = e[o], p[o]
    def gap(lo, hi):
        x = p[(e > lo) & (e < hi)]
        if len(x) < 2: return 0, None
        g = np.diff(np.r_[x, x[0]+2*np.pi]); i = g.argmax()
        return ((eta > lo) & (eta < hi)).sum()*g[i]/(2*np.pi), (lo, hi, x[i], g[i])
    for i, lo in enumerate(es):
        for hi in es[i+1:]:
            best = max(best, gap(lo, hi), key=lambda b: b[0])
    for _ in range(2):
        for j in (0, 1):
            h = best[1]
            for s in np.arange(-.12, .12, .001):
                best = max(best, gap(h[0]+s*(j == 0), h[1]+s*(j == 1)), key=lambda b: b[0])
    return best
holes = []
for _ in range(5):
    n, h = find_hole(holes); print('largest empty region', n, h)
    if n < 35: break
    holes.append(h)
# weight = 1 / (fraction of rotations about the beam in which the event misses the holes)
live = np.zeros(len(d)); rot = np.linspace(0, 2*np.pi, 720, endpoint=False)
for a in rot:
    dead = np.zeros(len(d), bool)
    for h in holes:
        for i in '12': dead |= inside(d['eta'+i].values, d['phi'+i].values+a, h)
    live += ~dead
d['w'] = len(rot)/np.maximum(live, 1)

# trigger efficiency per run; the runs with the highest one are taken to be as designed
g = d[d.is_reference == 1].groupby('Run').is_main
k, n = (x.reindex(lumi.index, fill_value=0) for x in (g.sum(), g.size()))
good = n > 0
while True:
    e0 = k[good].sum()/n[good].sum()
    pull = ((k/n-e0)/np.sqrt((e0*(1-e0)+1e-9)/n))[good]
    if pull.min() > -3.5: break
    good[pull.idxmin()] = False
main = d[d.is_main == 1]
W = main.groupby('Run').w.sum().reindex(lumi.index, fill_value=0)
W2 = (main.w**2).groupby(main.Run).sum().reindex(lumi.index, fill_value=0)
print(pd.DataFrame(dict(good=good, eff=k/n, rate=W/lumi, err=W2**.5/lumi)))
rates = [W[good].sum()/lumi[good].sum()]; rel2 = [W2[good].sum()/W[good].sum()**2]
bad = ~good & (k > 0)
if bad.any():
    # scale the weak runs to the design trigger with their own measured efficiency
    N = main.groupby('Run').size().reindex(lumi.index)[bad]; eb = (k/n)[bad]
    y = W[bad]/eb
    var = W2[bad]/eb**2+y**2*(1-eb)*(1/k[bad]-2/N)  # -2/N: k is part of N
    bias = 1+(1-eb)/k[bad]*(1-k[bad]/N)
    rates.append(e0*(y/bias).sum()/lumi[bad].sum())
    rel2.append(var.sum()/y.sum()**2+(1-e0)/k[good].sum())
iw = 1/np.array(rel2); rate = iw@rates/iw.sum()
eff = sim.is_selected.mean(); xs = rate/eff
err = xs*np.sqrt(1/iw.sum()+(1-eff)/eff/len(sim))
print('duplicates', n0-len(d), 'rates', rates, np.sqrt(rel2), 'sim eff', eff, 'mean weight', d.w.mean())
res = dict(cross_section=float(xs), cross_section_error=float(err))
json.dump(res, open('result.json', 'w'), indent=1); print(res)
