"""Joint fit of all lines: response, gain against temperature, and the tails of earlier pulses."""
import json, numpy as np, pandas as pd
from scipy.optimize import least_squares
E = np.array([511., 661.66, 1173.23, 1332.49])
d = pd.concat([pd.read_csv(f'data/{f}.csv').assign(s=i) for i, f in enumerate(['calibration','sample'])])
d = d.dropna().drop_duplicates().sort_values('time').reset_index(drop=True)
A, S = d.amplitude.values, d.s.values == 1; T = (d.temperature-d.temperature[S].mean()).values
DT = np.array([d.time.diff(i).fillna(1e9) for i in range(1, 21)])
PA = np.array([d.amplitude.shift(i).fillna(0) for i in range(1, 21)])
def peaks(a, n):
    out = []; w = .008*np.percentile(a, 99)
    for _ in range(n):
        a = np.sort(a); m = a[np.argmax(np.searchsorted(a, a+w)-np.searchsorted(a, a-w))]
        out.append(np.median(a[abs(a-m) < w])); a = a[abs(a-m) > 3*w]
    return np.sort(out)
pk = peaks(A[~S], 4); g, o = np.polyfit(E, pk, 1); e0 = (peaks(A[S], 1)[0]-o)/g
line = np.where(S, 4, abs(A[:,None]-pk).argmin(1))
def resid(p):
    x = np.r_[E, p[0]][line]-950
    return A-(p[1]+p[2]*x+p[3]*(x/400)**2)*(1+p[4]*T)-p[5]*(PA*np.exp(-DT/np.exp(p[6]))).sum(0)
p = np.array([e0, o+950*g, g, 0, 0, -.001, np.log(.3)])
r = resid(p); W = 25*g; k = abs(r) < W; sig = np.full(5, 5*g); fr = np.full(5, .95)
for it in range(25):                    # EM: Gaussian line over a flat continuum
    G = fr[line]*np.exp(-.5*(r/sig[line])**2)/sig[line]/np.sqrt(2*np.pi)
    w = k*G/(G+(1-fr[line])/(2*W)); sw = np.bincount(line, w)
    fr = sw/np.bincount(line, k); sig = np.sqrt(np.bincount(line, w*r*r)/sw)
    f = least_squares(lambda p: resid(p)*np.sqrt(w)/sig[line], p, x_scale=[1,1,.01,1,.001,.001,.1],
                      bounds=([-np.inf]*6+[-4], [np.inf]*6+[1.5]), max_nfev=10)
    p = f.x; r = resid(p)
    if it < 5: k = abs(r) < W
J = f.jac; C = np.linalg.pinv(J.T@(J*(1-(1-w)*(r/sig[line])**2)[:,None]), rcond=1e-15)
res = dict(energy=float(p[0]), energy_error=float(np.sqrt(C[0,0])))
json.dump(res, open('result.json','w'), indent=1); print(res, p, np.sqrt(np.diag(C)), sig, sep='\n')
