"""The chambers switch between a good and a poor state. A hidden Markov model in time
finds the states, and tag-and-probe in each gives the decays that were not recorded."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
d = pd.read_csv('data/events.csv').dropna().drop_duplicates().sort_values(['Run', 'time'])
both = (d.is_seen1*d.is_seen2).values
dt = d.groupby('Run').time.diff().values
first = np.isnan(dt)
dt = np.nan_to_num(dt)
n = len(d)

def hmm(p, smooth=False):
    """p: logit P(both | recorded), log recorded rate and log switching rate, per state."""
    f, lam, q = expit(p[:2]), np.exp(p[2:4]), np.exp(p[4:])
    w, V = np.linalg.eig(np.array([[-q[0]-lam[0], q[0]], [q[1], -q[1]-lam[1]]]))
    T = np.einsum('ij,nj,jk->nik', V, np.exp(dt[:, None]*w), np.linalg.inv(V))
    T[first] = q[::-1]/q.sum()
    T = (T*(lam*np.where(both[:, None], f, 1-f))[:, None, :]).reshape(n, 4).tolist()
    a, b, norms, fw = .5, .5, [], []
    for t0, t1, t2, t3 in T:
        a, b = a*t0+b*t2, a*t1+b*t3
        s = a+b+1e-300
        a, b = a/s, b/s
        norms.append(s)
        fw.append(a)
    if not smooth:
        return -np.log(norms).sum()
    a, b, post = 1., 1., np.empty(n)
    for i in range(n-1, -1, -1):
        post[i] = fw[i]*a/(fw[i]*a+(1-fw[i])*b)
        t0, t1, t2, t3 = T[i]
        a, b = (t0*a+t1*b)/norms[i], (t2*a+t3*b)/norms[i]
    return np.array([post, 1-post])
rate = n/dt.sum()
p0 = np.r_[.4, -1.5, np.log([1.15*rate, .65*rate, 1/2500, 1/1300])]
p = minimize(hmm, p0, method='L-BFGS-B', bounds=[(x-4, x+4) for x in p0],
             options=dict(eps=1e-6, ftol=1e-11, maxfun=450)).x
post = hmm(p, True)
nrec, n2 = post.sum(1), post@both
n1 = nrec-n2
eff = 2*n2/(2*n2+n1)
N = nrec+n1**2/(4*n2)
# Capture-recapture variance, inflated for the uncertain assignment of the states.
h = .02*np.eye(6)
H = np.zeros((6, 6))
for i in range(6):
    for j in range(i+1):
        H[i, j] = H[j, i] = (hmm(p+h[i]+h[j])-hmm(p+h[i]-h[j])-hmm(p-h[i]+h[j])+hmm(p-h[i]-h[j]))/.0016
inflate = np.maximum(1, np.diag(np.linalg.pinv(H))[:2]/(1/n1+1/n2))
err = np.sqrt((N*((1-eff)/eff)**2*inflate).sum())
print('eff', eff, 'recorded', nrec, 'N', N, 'inflation', inflate, 'decay rates', np.exp(p[2:4])*N/nrec,
      'pooled', n+n1.sum()**2/4/n2.sum())
with open('result.json', 'w') as f:
    json.dump(dict(n_decays=float(N.sum()), n_decays_error=float(err)), f, indent=1)

if __name__ == '__main__':  # check: does the efficiency depend on anything else within a state?
    for s in range(2):
        q = d[post[s] > .9]
        y = (q.is_seen1*q.is_seen2).astype(float)
        for c in ['Run', 'time', 'n_vertices', 'pt1', 'eta1', 'phi1']:
            if len(q) > 200:
                g = y.groupby(pd.qcut(q[c], 10, duplicates='drop'), observed=True)
                print(s, c, 'chi2 %.1f/%d' % ((g.size()*(g.mean()-y.mean())**2).sum()/y.var(), g.ngroups-1), end='; ')
        print()
