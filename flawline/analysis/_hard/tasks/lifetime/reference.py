import numpy as np

from flawline.analysis._hard.shared_code import Read, Result

MASS, MM_PER_PS, LEAST_FLIGHT_MM = 5.0, 0.299792458, 0.3


def analyse(read: Read) -> Result:
    decays = read("decays.csv")
    momentum, place = decays[["px", "py", "pz"]].to_numpy(), decays[["x", "y", "z"]].to_numpy()
    size = np.linalg.norm(momentum, axis=1)
    miss = np.linalg.norm(np.cross(place, momentum), axis=1) / size
    is_prompt = miss < 0.02
    waited = ((np.linalg.norm(place, axis=1) - LEAST_FLIGHT_MM) * MASS / (size * MM_PER_PS))[is_prompt]

    # A loss per mm from the beam adds to the decay rate in proportion to pt. The true rate is that at pt = 0.
    transverse_speed = np.hypot(decays.px, decays.py).to_numpy()[is_prompt] / MASS
    features = np.column_stack([np.ones(len(waited)), transverse_speed])
    rates = np.eye(features.shape[1])[0] / waited.mean()
    for _ in range(20):
        rate = features @ rates
        covariance = np.linalg.inv(features.T / rate**2 @ features)
        rates += covariance @ features.T @ (1 / rate - waited)
    return {"lifetime": float(1 / rates[0]), "lifetime_error": float(np.sqrt(covariance[0, 0]) / rates[0] ** 2)}
