"""Peak fit after calibrating the momentum scale, run by run, on the J/psi."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.stats import norm
c, j = (pd.read_csv(f'data/{f}.csv').dropna().drop_duplicates() for f in ('candidates', 'jpsi'))
g = j.groupby('Run').mass
scale, rel = g.mean()/3.0969, g.sem()/g.mean()
c = c[c.Run.isin(scale.index)]
m = (c.mass/c.Run.map(scale)).values
m0, W = np.median(m), .2
keep = abs(m-m0) < W
m, c = m[keep], c[keep]

def ll(p):
    f = 1/(1+np.exp(-p[2]))
    return np.log(f*norm.pdf(m, m0+p[0]/1000, np.exp(p[1]))+(1-f)/(2*W))
p = minimize(lambda p: -ll(p).sum(), [0, np.log(.02), 2.], jac='3-point').x
S = np.array([(ll(p+h)-ll(p-h))/2e-4 for h in 1e-4*np.eye(3)])
stat = np.sqrt(np.linalg.inv(S@S.T)[0, 0])/1000
mass = m0+p[0]/1000
cal = mass*np.sqrt(((c.Run.value_counts(normalize=True)*rel)**2).sum())
print('scale', scale.min(), scale.max(), 'width', np.exp(p[1]), 'errors', stat, cal)
with open('result.json', 'w') as f:
    json.dump(dict(mass=float(mass), mass_error=float(np.hypot(stat, cal))), f, indent=1)
