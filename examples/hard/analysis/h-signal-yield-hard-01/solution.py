"""Opposite-sign against same-sign spectra, separately in each period of the run (prescale and shape change)."""
import json, numpy as np, pandas as pd
from scipy import stats, optimize
from scipy.special import xlogy
o, s = [pd.read_csv(f'data/{f}.csv').dropna() for f in ('opposite_sign','same_sign')]
t = np.r_[o.time, s.time]; y = np.r_[np.zeros(len(o)), np.ones(len(s))]
i = np.argsort(t, kind='stable'); t, y = t[i], y[i]
ll = lambda k, n: xlogy(k, k/n)+xlogy(n-k, 1-k/n)
def split(t, y):
    """Times at which the same-sign share changes."""
    n = len(t); j = np.flatnonzero(np.diff(t) > 0)+1; j = j[(j > 500) & (j < n-500)]
    if not len(j): return []
    k = np.cumsum(y)[j-1]; g = ll(k, j)+ll(y.sum()-k, n-j)-ll(y.sum(), n); a = j[g.argmax()]
    return [] if g.max() < 15 else split(t[:a], y[:a])+[t[a]]+split(t[a:], y[a:])
te = np.r_[t[0], split(t, y), t[-1]+1]; K = len(te)-1
ed = np.arange(100, 201, 2.); g = np.diff(stats.norm.cdf(ed, 140, 4))
n, m = [np.histogram2d(z.time, z.mass, [te, ed])[0] for z in (o, s)]
def nll1(k, S):
    """Period k at yield S; the normalisation and each bin's background are profiled."""
    def f(lr):
        r = np.exp(lr); a = r*(1+r); sg = S*g; B = (1+r)*sg-r*(n[k]+m[k])
        b = (-B+np.sqrt(np.maximum(B*B+4*a*m[k]*sg, 0)))/(2*a); mu = np.maximum(r*b+sg, 1e-12)
        return (mu-xlogy(n[k], mu)+b-xlogy(m[k], b)).sum()
    l = np.log(n[k].sum()/m[k].sum())
    return optimize.minimize_scalar(f, bounds=(l-1, l+1), method='bounded', options=dict(xatol=1e-8)).fun
def fit(f):
    x = optimize.minimize_scalar(f, bracket=(0, 50)).x; h = 20.
    return x, h/np.sqrt(f(x+h)+f(x-h)-2*f(x)), np.sign(x)*np.sqrt(max(2*(f(0)-f(x)), 0))
per = np.array([fit(lambda S: nll1(k, S)) for k in range(K)])
side = n[:, abs(ed[:-1]+1-140) > 16].sum(1); share = side/side.sum()
tied = fit(lambda S: sum(nll1(k, S*share[k]) for k in range(K)))
print(te, n.sum(1)/m.sum(1), per, share, 'tied', tied, 'sum', per[:,0].sum(), np.hypot.reduce(per[:,1]), sep='\n')
# The selection differs between periods, so the signal's share of each is not assumed: add the free yields.
Y, err = per[:,0].sum(), np.hypot.reduce(per[:,1])
null = optimize.minimize(lambda v: sum(nll1(k, S) for k, S in enumerate(np.r_[v, -v.sum()])), np.zeros(K-1), method='Powell').fun if K > 1 else nll1(0, 0)
z = np.sign(Y)*np.sqrt(max(2*(null-sum(nll1(k, per[k,0]) for k in range(K))), 0))
r = dict(signal_yield=float(Y), signal_yield_error=float(err), significance=float(z),
         verdict='significant_excess' if z >= 3 else 'no_significant_excess')
json.dump(r, open('result.json','w'), indent=1); print(r)
