"""Conditional exponential fit, with an efficiency that falls with transverse radius."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
d = pd.read_csv('data/decays.csv').dropna().drop_duplicates()
p = d[['px', 'py', 'pz']].values; x = d[['x', 'y', 'z']].values
P = np.linalg.norm(p, axis=1); L = (x*p).sum(1)/P
L0 = 0.32                                   # clear of the smeared trigger edge
k = L > L0; p, P, L = p[k], P[k], L[k]
v = P/5.0*0.299792458                       # mm per ps of proper time
t = (L-L0)/v; sin = np.hypot(p[:, 0], p[:, 1])/P

def fit(X):
    """Efficiency exp(-a*distance) gives an observed rate 1/tau + a*d(distance)/dt."""
    def nll(q):
        g = X@q
        return 1e30 if g.min() <= 0 else (g*t-np.log(g)).sum()
    r = minimize(nll, [1/t.mean()]+[.01]*(X.shape[1]-1), method='Nelder-Mead',
                 options=dict(xatol=1e-8, fatol=1e-8, maxiter=3000))
    W = X/(X@r.x)[:, None]
    return r.x, np.sqrt(np.diag(np.linalg.inv(W.T@W))), r.fun
one = np.ones(len(t))
for n, X in dict(flat=one[:, None], length=np.c_[one, v], radius_and_length=np.c_[one, v*sin, v],
                 radius=np.c_[one, v*sin]).items():
    print(n, *fit(X))
q, e, _ = fit(np.c_[one, v*sin])
res = dict(lifetime=float(1/q[0]), lifetime_error=float(e[0]/q[0]**2))
json.dump(res, open('result.json', 'w'), indent=1); print(res)
