"""Joint fit of J/psi and the new state; log scale = run offset + drift within the run + eta^2 term."""
import json, numpy as np, pandas as pd
d = pd.concat([pd.read_csv(f'data/{f}.csv').assign(s=i) for i, f in enumerate(['jpsi','candidates'])])
d = d.dropna().drop_duplicates().reset_index(drop=True); s = d.s.values; c = s == 1
t = (d.time-d.groupby('Run').time.transform('min'))/2e4
X = np.c_[s, t, (d.eta1**2+d.eta2**2)/2, pd.get_dummies(d.Run)].astype(float)
y = np.log(d.mass.values/3.0969)
b = np.r_[0, np.linalg.lstsq(X[~c,1:], y[~c], rcond=None)[0]]
b[0] = np.median((y-X@b)[c]); r = y-X@b
W = .035; sig = np.full(2, r[~c].std()); fr = .95
for it in range(100):                   # EM: Gaussian peak, with flat background for the candidates
    if it < 10: k = abs(r) < W
    G = fr*np.exp(-.5*(r/sig[1])**2)/sig[1]/np.sqrt(2*np.pi)
    w = k*np.where(c, G/(G+(1-fr)*np.exp(r)/(2*np.sinh(W))), 1)
    fr = w[c].sum()/k[c].sum(); sig = np.sqrt(np.bincount(s, w*r*r)/np.bincount(s, w))
    u = w/sig[s]**2; b = np.linalg.solve(X.T@(X*u[:,None]), X.T@(u*y)); r = y-X@b
C = np.linalg.inv(X.T@(X*(u*(1-(1-w)*(r/sig[s])**2))[:,None]))
m = 3.0969*np.exp(b[0])
res = dict(mass=float(m), mass_error=float(m*np.sqrt(C[0,0])))
json.dump(res, open('result.json','w'), indent=1); print(res, b[1:3], sig)
