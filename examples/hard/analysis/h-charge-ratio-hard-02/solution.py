"""Charge ratio, after removing the curvature bias measured with Z decays."""
import json
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.special import voigt_profile
mu = pd.read_csv('data/muons.csv').dropna().drop_duplicates()
z = pd.read_csv('data/z.csv').dropna().drop_duplicates()
mu = mu[mu.eta.abs() < 2.4]
m = np.sqrt(2*z.pt1*z.pt2*(np.cosh(z.eta1-z.eta2)-np.cos(z.phi1-z.phi2))).values
p1, p2 = z.pt1.values, z.pt2.values
MZ = 91.1876

# Measured Q/pt = true Q/pt + delta, so the mass moves by -delta (pt1-pt2)/2.
def ll(p):
    peak = MZ*(1+p[1]/100)/np.sqrt((1+p[0]*1e-4*p1)*(1-p[0]*1e-4*p2))
    sigma = np.sqrt(p[2]**2+(p[3]*1e-4*MZ/2)**2*(p1**2+p2**2))
    return np.log(voigt_profile(m-peak, sigma, 2.4952/2))
p = minimize(lambda p: -ll(p).sum(), [0, 0, .7, 1]).x
score = np.array([(ll(p+h)-ll(p-h))/2e-4 for h in 1e-4*np.eye(4)[:2]])
delta, delta_err = p[0]*1e-4, np.sqrt(np.linalg.inv(score@score.T)[0, 0])*1e-4

def counts(d):
    k = (mu.Q/mu.pt-d).values
    return ((k > 0) & (k < 1/200)).sum(), ((k < 0) & (k > -1/200)).sum()
def ratio(d):
    a, b = counts(d)
    return a/b
a, b = counts(delta)
r = a/b
stat = r*np.sqrt(1/a+1/b)
cal = r*abs(np.log(ratio(delta+3e-4)/ratio(delta-3e-4)))/6e-4*delta_err
print('delta', delta, delta_err, 'counts', a, b, 'raw', ratio(0), 'errors', stat, cal)
with open('result.json', 'w') as f:
    json.dump(dict(charge_ratio=float(r), charge_ratio_error=float(np.hypot(stat, cal))), f, indent=1)
