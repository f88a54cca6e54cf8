"""Mask hot calorimeter spots, scan for a peak, and correct for the look-elsewhere effect."""
import json
import numpy as np, pandas as pd
from scipy.spatial import cKDTree
from scipy.stats import norm, poisson
d = pd.read_csv('data/events.csv').dropna().drop_duplicates()
# hot spots: found from the photons' directions alone, without looking at the mass
for _ in range(12):
    e, p = np.r_[d.eta1, d.eta2], np.r_[d.phi1, d.phi2]
    X = np.c_[e+10, (p+np.pi) % (2*np.pi)]
    T = cKDTree(X, boxsize=[100, 2*np.pi]); best = (np.log(1e-8), None)
    for r in (.02, .035, .05, .08):
        n = T.query_ball_point(X, r, p=np.inf, return_length=True)-1
        s = np.sort(e); mu = (np.searchsorted(s, e+r)-np.searchsorted(s, e-r))*r/np.pi
        lp = poisson.logsf(n-1, mu); i = lp.argmin()
        if lp[i] < best[0]: best = (lp[i], i, r, n[i], mu[i])
    if best[1] is None: break
    _, i, r, n, mu = best
    de, dp = e-e[i], (p-p[i]+np.pi) % (2*np.pi)-np.pi
    hot = ((abs(de) < r+.03) & (abs(dp) < r+.03)).reshape(2, -1).any(0)
    print('hot spot', e[i], p[i], r, 'seen', n, 'expected', mu, 'removed', hot.sum(), 'median mass', d.mass[hot].median())
    d = d[~hot]

edges = np.geomspace(200, 850, 401); y = np.histogram(d.mass, edges)[0].astype(float)
u = np.linspace(-1, 1, 400)
def bfit(y, B):
    c = np.linalg.lstsq(B, np.log(y+.5), rcond=None)[0]
    for _ in range(30):
        b = np.exp(B@c); s = np.linalg.solve(B.T@(B*b[:, None]), B.T@(y-b)); c = c+s
        if abs(s).max() < 1e-8: break
    b = np.exp(B@c)
    return c, b, (b-y*np.log(b)).sum()
basis = lambda k: np.polynomial.legendre.legvander(u, k)
nl = {k: bfit(y, basis(k))[2] for k in range(2, 7)}
deg = min(range(3, 7), key=lambda k: nl[k]+3*k)   # log-polynomial in log mass
B = basis(deg); c0, b0, n0 = bfit(y, B)
masses = np.geomspace(220, 780, 1000)
S = np.diff(norm.cdf((edges-masses[:, None])/(.012*masses[:, None])), axis=1)
def profile(s):
    c, a = c0.copy(), 0.
    for _ in range(50):
        b = np.exp(B@c); f = b+a*s; J = np.c_[B*b[:, None], s]
        st = np.linalg.solve(J.T@(J/f[:, None]), J.T@(y/f-1))
        while (np.exp(B@(c+st[:-1]))+(a+st[-1])*s).min() <= 0: st /= 2
        c += st[:-1]; a += st[-1]
        if abs(st).max() < 1e-4: break
    f = np.exp(B@c)+a*s
    return np.sign(a)*np.sqrt(max(2*(n0-(f-y*np.log(f)).sum()), 0)), a
Z, A = np.array([profile(s) for s in S]).T; i = Z.argmax(); zl = Z[i]
# global p: expected upcrossings (Gross-Vitells), from the length of the path of the templates
V = S/np.sqrt(b0); Q = np.linalg.qr(B*np.sqrt(b0)[:, None])[0]
V -= V@Q@Q.T; V /= np.linalg.norm(V, axis=1)[:, None]
length = np.linalg.norm(np.diff(V, axis=0), axis=1).sum()
up = length/(2*np.pi)*np.exp(-zl**2/2)
pg = -np.expm1(norm.logcdf(zl)-up)
zg = norm.isf(pg) if pg > 1e-300 else np.sqrt(zl**2-2*np.log(length*zl/np.sqrt(2*np.pi)))
zg = max(zg, 0.)
print('degree', deg, nl, 'chi2/400', ((y-b0)**2/b0).sum(), 'local', zl, 'yield', A[i], 'global p', pg)
w = d[abs(d.mass/masses[i]-1) < .02]
print('candidates by run', w.Run.value_counts().sort_index().values, 'time', np.histogram(w.time, 10)[0], 'vertices', w.n_vertices.mean())
res = dict(mass=float(masses[i]), significance=float(zg),
           verdict='significant_excess' if zg >= 3 else 'no_significant_excess')
json.dump(res, open('result.json', 'w'), indent=1); print(res)
