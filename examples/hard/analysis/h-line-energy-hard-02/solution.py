"""Joint fit of the five peaks with a quadratic response and a temperature-dependent gain."""
import json
import numpy as np, pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize
from scipy.signal import find_peaks
from scipy.stats import norm
cal, sam = (pd.read_csv(f'data/{f}.csv').dropna().drop_duplicates() for f in ('calibration', 'sample'))
E = np.array([511., 661.66, 1173.23, 1332.49])

def peaks(a, n):
    h, e = np.histogram(a, 1500, (0, a.quantile(.999)*1.05))
    h = gaussian_filter1d(h.astype(float), 4)
    i = find_peaks(h, distance=30)[0]
    return np.sort((e[:-1]+e[1:])[i[np.argsort(h[i])[-n:]]]/2)
pk = peaks(cal.amplitude, 4)
g, off = np.polyfit(E, pk, 1)
ps = peaks(sam.amplitude[((sam.amplitude-off)/g).between(830, 1070)], 1)[0]
W = 35.  # half window, keV
parts = []
for d, c in [(cal, c) for c in pk]+[(sam, ps)]:
    q = d[(d.amplitude-c).abs() < W*g]
    parts.append(((q.amplitude.values-off)/g, q.temperature.values-sam.temperature.mean()))

def ll(p):
    out = []
    for j, ((x, T), e) in enumerate(zip(parts, [*E, p[0]])):
        u = (e-920)/400
        mean = (e+p[1]+p[2]*u+p[3]*u*u)*(1+p[4]*T/100)
        f = 1/(1+np.exp(-p[10+j]))
        out.append(np.log(f*norm.pdf(x, mean, np.exp(p[5+j]))+(1-f)/(2*W)))
    return np.concatenate(out)
p = minimize(lambda p: -ll(p).sum(), [(ps-off)/g, 0, 0, 0, 0]+[1.4]*5+[3.]*5, jac='3-point').x
S = np.array([(ll(p+h)-ll(p-h))/2e-4 for h in 1e-4*np.eye(len(p))])
err = np.sqrt(np.diag(np.linalg.inv(S@S.T)))
print('gain', g, 'offset', off, p[:5], err[:5], 'widths', np.exp(p[5:10]))
with open('result.json', 'w') as f:
    json.dump(dict(energy=float(p[0]), energy_error=float(err[0])), f, indent=1)
