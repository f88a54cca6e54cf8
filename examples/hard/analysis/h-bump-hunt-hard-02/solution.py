"""Likelihood-ratio scan over a smooth background, with the look-elsewhere effect."""
import json, numpy as np, pandas as pd
from scipy import stats, optimize
d = pd.read_csv('data/events.csv').dropna().drop_duplicates()
ed = np.geomspace(200, 850, 484); n = np.histogram(d.mass, ed)[0]
x = np.linspace(-1, 1, len(n))
def fit(X, p, g=None):
    """Poisson fit (Fisher scoring) of exp(X b) [+ s g]."""
    def model(p):
        b = np.exp(X@p[:X.shape[1]]); J = X*b[:,None]
        return (b, J) if g is None else (b+p[-1]*g, np.c_[J, g])
    nll = lambda mu: (mu-n*np.log(mu)).sum() if mu.min() > 0 else np.inf
    for _ in range(60):
        mu, J = model(p); f = nll(mu)
        s = np.linalg.solve(J.T@(J/mu[:,None]), J.T@(n/mu-1))
        for _ in range(40):
            if nll(model(p+s)[0]) <= f: break
            s /= 2
        p = p+s
        if f-nll(model(p)[0]) < 1e-8: break
    mu, J = model(p)
    return nll(mu), p, mu, J
def shape(m): return np.diff(stats.norm.cdf(ed, m, .012*m))
ms = np.geomspace(220, 780, 530)
def scan(deg):
    X = np.polynomial.legendre.legvander(x, deg)
    f0, p0, mu, J = fit(X, np.linalg.lstsq(X, np.log(n+.5), rcond=None)[0])
    def q(m):
        f, p, *_ = fit(X, np.r_[p0, 0], shape(m)); return 2*(f0-f)*np.sign(p[-1]), p[-1]
    i = np.argmax([q(m)[0] for m in ms])
    m = optimize.minimize_scalar(lambda m: -q(m)[0], bounds=(ms[max(i-1,0)], ms[min(i+1,len(ms)-1)]), method='bounded').x
    qm, s = q(m); z = np.sqrt(max(qm, 0))
    # Davies bound, from the length of the curve of normalised signal directions
    G = np.array([shape(a) for a in ms]).T/np.sqrt(mu)[:,None]
    Q = np.linalg.qr(J/np.sqrt(mu)[:,None])[0]; G -= Q@(Q.T@G); G /= np.linalg.norm(G, axis=0)
    lam = stats.norm.sf(z)+np.linalg.norm(np.diff(G, axis=1), axis=0).sum()/(2*np.pi)*np.exp(-z*z/2)
    zg = max(stats.norm.isf(max(-np.expm1(-lam), 1e-300)), 0.)
    print(f'degree {deg}: mass {m:.2f} yield {s:.1f} local {z:.2f} global {zg:.2f} nll {f0-qm/2:.2f}')
    return f0-qm/2, m, zg
deg = 2; best = scan(deg)              # raise the background's degree while the data ask for it
for k in (3, 4, 5):
    new = scan(k)
    if 2*(best[0]-new[0]) > stats.chi2.isf(.05, k-deg): best, deg = new, k
_, m, z = best
r = dict(mass=float(m), significance=float(z), verdict='significant_excess' if z >= 3 else 'no_significant_excess')
json.dump(r, open('result.json','w'), indent=1); print(r, 'degree', deg)
