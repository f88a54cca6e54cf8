"""Calibrate the curvature bias in two |eta| regions on the Z peak, then count."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.special import voigt_profile
MZ, GZ = 91.1876, 2.4952
z = pd.read_csv('data/z.csv').dropna().drop_duplicates()
mu = pd.read_csv('data/muons.csv').dropna().drop_duplicates()
mu = mu[mu.eta.abs() < 2.4]
m = np.sqrt(2*z.pt1*z.pt2*(np.cosh(z.eta1-z.eta2)-np.cos(z.phi1-z.phi2))).values
# pt scaled to the pole mass, so that the regressors do not depend on the Z's own mass
p1, p2 = z.pt1.values*MZ/m, z.pt2.values*MZ/m
a1, a2 = z.eta1.abs().values, z.eta2.abs().values
def nll(q, edge):
    b1, b2 = (np.where(a < edge, q[0], q[1])*1e-3 for a in (a1, a2))
    mc = m*(1-q[2]*1e-2)/np.sqrt(np.clip((1-b1*p1)*(1+b2*p2), .05, None))
    s = MZ/2*np.sqrt(2*(q[3]*1e-2)**2+(q[4]*1e-4)**2*(p1**2+p2**2))
    return -np.log(voigt_profile(mc-MZ, s, GZ/2)*mc).sum()
def fit(q, edge):
    return minimize(nll, q, args=(edge,), method='BFGS', options=dict(gtol=1e-2)).x
# first locate the boundary with a linearised fit
r = m-MZ; y = r/(r*r+6.); y -= y.mean()
def rss(e):
    X = np.c_[p1*(a1 < e)-p2*(a2 < e), p1-p2, np.ones(len(m))]
    return ((y-X@np.linalg.lstsq(X, y, rcond=None)[0])**2).sum()
edge = min(np.arange(.2, 2.21, .01), key=rss)
q = fit([0, 0, 0, 1, 1], edge)
edges = edge+np.arange(-.06, .0601, .002)
n = np.array([nll(q, e) for e in edges]); w = np.exp(n.min()-n); w /= w.sum()
edge = w@edges; q = fit(q, edge)
h = 2e-3; I = np.eye(3, 5)*h
H = np.array([[(nll(q+a+b, edge)-nll(q+a-b, edge)-nll(q-a+b, edge)+nll(q-a-b, edge))/(4*h*h)
               for a in I] for b in I])
C = np.linalg.inv(H)
K, ae = (mu.Q/mu.pt).values, mu.eta.abs().values
def count(b, e):
    # the fitted overall scale is a nuisance (the line shape is skewed); it cancels in the ratio
    k = K-np.where(ae < e, b[0], b[1])*1e-3
    k = k[abs(k) < 1/200]
    return (k > 0).sum(), (k < 0).sum()
npos, nneg = count(q, edge); R = npos/nneg
rng = np.random.default_rng(1)
cal = np.std([np.divide(*count(b, e)) for b, e in
              zip(rng.multivariate_normal(q[:3], C, 2000), rng.choice(edges, 2000, p=w))])
stat = R*np.sqrt(1/npos+1/nneg)
print('edge', edge, 'fit', q, np.sqrt(np.diag(C)), 'counts', npos, nneg, 'stat', stat, 'calib', cal)
print('raw', np.divide(*count([0, 0], edge)))
kc = K-np.where(ae < edge, q[0], q[1])*1e-3
for s in (ae < edge, ae >= edge):
    print('region +/-', (s & (kc > 0) & (kc < .005)).sum(), (s & (kc < 0) & (kc > -.005)).sum())
res = dict(charge_ratio=float(R), charge_ratio_error=float(np.hypot(stat, cal)))
json.dump(res, open('result.json', 'w'), indent=1); print(res)
