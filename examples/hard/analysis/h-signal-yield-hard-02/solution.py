"""Joint fit of opposite- and same-sign spectra, separately before and after the time
in the run at which the prescale and the sculpting of the background change."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.special import xlogy
from scipy.stats import norm
O, S = (pd.read_csv(f'data/{f}_sign.csv').dropna().drop_duplicates() for f in ('opposite', 'same'))

# Change point in the same-sign share of the mass sidebands.
a = pd.concat([O.assign(s=0), S.assign(s=1)])
a = a[(a.mass-140).abs() > 12].groupby('time').s.agg(['sum', 'size'])
k, n = a['sum'].cumsum().values, a['size'].cumsum().values
binom = lambda k, n: xlogy(k, k/n)+xlogy(n-k, 1-k/n)
i = np.argmax(binom(k[:-1], n[:-1])+binom(k[-1]-k[:-1], n[-1]-n[:-1]))
t0 = (a.index[i]+a.index[i+1])/2

edges = np.linspace(100, 200, 51)
g = np.diff(norm.cdf(edges, 140, 4))
def fit(o, s):
    """o ~ r b + y g and s ~ b, with the background b free in every bin (profiled)."""
    def dev(y, logr):
        r, v = np.exp(logr), y*g
        A = (1+r)*r
        B = (1+r)*v-r*(o+s)
        b = np.maximum((-B+np.sqrt(np.maximum(B*B+4*A*s*v, 0)))/(2*A), 1e-9)
        e = np.maximum(r*b+v, 1e-9)
        return 2*(e-o+xlogy(o, o/e)+b-s+xlogy(s, s/b)).sum()
    r0 = np.log(o.sum()/s.sum())
    f = lambda p: dev(100*p[0], r0+p[1]/50)
    res = minimize(f, [0, 0], jac='3-point')
    p, h = res.x, .05*np.eye(2)
    H = np.array([[(f(p+u+v)-f(p+u-v)-f(p-u+v)+f(p-u-v))/.01 for u in h] for v in h])
    return 100*p[0], 100*np.sqrt(2*np.linalg.inv(H)[0, 0]), dev(0, r0)-res.fun, res.fun
R = np.array([fit(*(np.histogram(d.mass[(d.time < t0) == early], edges)[0] for d in (O, S)))
              for early in (True, False)])
y, err = R[:, 0].sum(), np.hypot(*R[:, 1])
sig = y/err  # Wald significance of the total yield
print('change at', t0, '\nyield, error, q0, deviance (48 dof):\n', R)
with open('result.json', 'w') as f:
    json.dump(dict(signal_yield=float(y), signal_yield_error=float(err), significance=float(sig),
                   verdict='significant_excess' if sig >= 3 else 'no_significant_excess'), f, indent=1)
