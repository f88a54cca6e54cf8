"""Cross-section = muon-triggered decays / (simulated efficiency x luminosity)."""
import json
import numpy as np, pandas as pd
d = pd.concat([pd.read_csv(f'data/stream_{s}.csv') for s in 'ab'], ignore_index=True)
n0 = len(d)
d = d.drop_duplicates(['Run', 'pt1', 'eta1', 'phi1', 'pt2', 'eta2', 'phi2'])
L = pd.read_csv('data/runs.csv').set_index('Run').luminosity
sim = pd.read_csv('data/simulation.csv')
n = d.groupby('Run').is_main.sum().reindex(L.index, fill_value=0)
eff = sim.is_selected.mean()
xs = n.sum()/eff/L.sum()
err = xs*np.sqrt(1/n.sum()+(1-eff)/eff/len(sim))
expected = L*n.sum()/L.sum()
print('duplicates', n0-len(d), 'N', n.sum(), 'L', L.sum(), 'eff', eff,
      'run chi2', ((n-expected)**2/expected).sum(),
      'trigger efficiency', d[d.is_reference == 1].is_main.mean())
with open('result.json', 'w') as f:
    json.dump(dict(cross_section=float(xs), cross_section_error=float(err)), f, indent=1)
