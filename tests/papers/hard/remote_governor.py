"""Experiments and refutations for the paper on a set-point governor at the far end of a lossy link."""

import numpy as np
from scipy.linalg import expm, solve_continuous_lyapunov

QUANTUM, LONGEST_STEP, TARGET = 0.01, 100, 1000
RUNS, LEAD, BURST = 40, 2, 8
PARTS = 10


class Plant:
    """Limits read `rows @ deviation + gains * set_point <= bounds`. Set-points and steps are counted in quanta."""

    def __init__(self, dynamics, rest, wind, limits, errors, tick, cells):
        self.dynamics, self.rest, self.wind, self.errors = map(np.array, (dynamics, rest, wind, errors))
        self.rows, self.gains, self.bounds = map(np.array, zip(*limits, strict=True))
        self.tick, self.cells = tick, cells
        part = expm(self.dynamics * tick / PARTS)
        flows = [np.eye(len(part))]
        for _ in range(PARTS * 8 * cells):
            flows.append(part @ flows[-1])
        self.fine = np.array(flows)
        self.flows = self.fine[::PARTS]
        response = abs(self.rows @ self.fine @ self.wind)
        areas = np.cumsum(response, axis=0) - (response + response[0]) / 2
        self.gusts = areas[::PARTS] * tick / PARTS
        self.metric = solve_continuous_lyapunov(self.dynamics.T, -np.eye(len(part)))
        self.duals = np.sqrt(np.diag(self.rows @ np.linalg.solve(self.metric, self.rows.T)))
        curvatures = self.rows @ self.dynamics @ self.dynamics
        grams = np.array([solve_continuous_lyapunov(self.dynamics.T, -np.outer(row, row)) for row in curvatures])
        self.grams = grams - self.flows[1].T @ grams @ self.flows[1]
        self._tables = {}

    def bend(self, states):
        """The curvature allowance of every limit, for a cell that starts at each state."""
        products = (states[..., :, None] * states[..., None, :]).reshape(*states.shape[:-1], -1)
        squares = products @ self.grams.reshape(len(self.rows), -1).T
        return np.sqrt(np.maximum(squares, 0) * self.tick**3 / 48)

    def size(self, states):
        return np.sqrt(((states @ self.metric) * states).sum(axis=-1))[..., None] * self.duals

    def tables(self, lead):
        """What the measurement error and a step of one quantum contribute, which no report changes."""
        if lead not in self._tables:
            flows = self.flows[lead : lead + self.cells + 1]
            axes = flows.transpose(0, 2, 1) * self.errors[:, None]
            noise = abs(axes @ self.rows.T).sum(axis=1), self.bend(axes[:-1]).sum(axis=1), self.size(axes[-1]).sum(0)
            step = self.flows[: self.cells + 1] @ self.rest * QUANTUM
            response = self.gains * QUANTUM - step @ self.rows.T
            self._tables[lead] = flows, noise, (response, self.bend(step[:-1]), self.size(step[-1]))
        return self._tables[lead]

    def conditions(self, deviations, set_points, lead, direction, pairs_wind_with_ends=False):
        """A step of t quanta passes if `excess + t * slope` is nowhere positive. The last cell is the tail."""
        flows, (noise, noise_bend, noise_size), (response, step_bend, step_size) = self.tables(lead)
        path = (flows @ deviations.T).transpose(2, 0, 1)
        steady = set_points[:, None, None] * QUANTUM * self.gains - self.bounds
        free = steady + path @ self.rows.T + noise
        bend = self.bend(path[:, :-1]) + noise_bend
        gusts = self.gusts[lead : lead + self.cells + 1]
        early = free[:, :-1] + bend + (gusts[:-1] if pairs_wind_with_ends else gusts[1:])
        late = free[:, 1:] + bend + gusts[1:]
        tail = steady + self.size(path[:, -1:]) + noise_size + self.gusts[-1]
        tail_slope = direction * self.gains * QUANTUM + step_size
        slopes = [direction * response[:-1] + step_bend, direction * response[1:] + step_bend, [tail_slope]]
        return np.concatenate([early, late, tail], axis=1).reshape(len(path), -1), np.concatenate(slopes).ravel()

    def longest(self, deviations, set_points, lead, request):
        """The admissible step that comes nearest to the request, or zero."""
        distance = request - set_points
        direction = 1 if distance.max() > 0 else -1
        excess, slope = self.conditions(deviations, set_points, lead, direction)
        most = np.floor((-excess[:, slope > 0] / slope[slope > 0]).min(axis=1))
        step = np.clip(most, 0, abs(distance))
        passes = (excess + step[:, None] * slope).max(axis=1) <= 1e-12
        return direction * np.where(passes, step, 0).astype(int)


def crane():
    """Trolley position and speed, then the rope's angle and its rate."""
    acceleration = np.array([-0.5, -1.4, 4.0, 0])
    dynamics = [[0, 1, 0, 0], acceleration, [0, 0, 0, 1], np.array([0, 0, -9.81 / 5, -0.1]) - acceleration / 5]
    swing, load = np.array([0, 0, 1.0, 0]), np.array([1.0, 0, 5, 0])
    limits = [(sign * swing, 0, 0.06) for sign in (1, -1)] + [(sign * acceleration, 0, 0.6) for sign in (1, -1)]
    limits += [(load, 1, 10.5), (-load, -1, 0.5)]
    return Plant(dynamics, [1.0, 0, 0, 0], [0, 0, 0, 0.02], limits, [0.005, 0.01, 0.002, 0.004], 0.25, 100)


def deliveries(rng, loss, is_bursty, runs, ticks, shares_chain=False):
    """Whether the report of each tick, and the reply to it, would both get through."""
    chains = 1 if shares_chain else 2
    draws = rng.random((ticks, chains, runs))
    lost = draws < loss
    for tick in range(1, ticks if is_bursty else 0):
        lost[tick] = draws[tick] < np.where(lost[tick - 1], 1 - 1 / BURST, loss / (1 - loss) / BURST)
    return ~lost.any(axis=1)


def transfer(rng, plant, delivered, lead=LEAD, checks_currency=True):
    """Each run's time to the target and its count of steps, and the largest swing and acceleration of any."""
    states, set_points, counters = np.zeros((RUNS, 4)), np.zeros(RUNS, int), np.zeros(RUNS, int)
    arrival, peaks, pending = np.full(RUNS, np.inf), np.zeros(len(plant.rows)), {}
    pushes = (plant.fine[: PARTS + 1] - np.eye(4)) @ np.linalg.solve(plant.dynamics, plant.wind)
    winds = rng.choice([-1.0, 1.0], RUNS)
    for tick, is_delivered in enumerate(delivered):
        if tick in pending:
            is_sent, commands, quoted = pending.pop(tick)
            obeys = is_sent & ((quoted == counters) | (not checks_currency))
            set_points, counters = np.where(obeys, commands, set_points), counters + obeys
        arrival = np.minimum(arrival, np.where(set_points == TARGET, tick * plant.tick, np.inf))
        if tick * plant.tick >= arrival.max() + 15:
            break
        rests = set_points[:, None] * QUANTUM * plant.rest
        measured = states - rests + rng.uniform(-1, 1, states.shape) * plant.errors
        asks = is_delivered & (set_points < TARGET)
        if asks.any():
            steps = np.zeros(RUNS, int)
            steps[asks] = np.minimum(plant.longest(measured[asks], set_points[asks], lead, TARGET), LONGEST_STEP)
            pending[tick + lead] = steps > 0, set_points + steps, counters
        winds = np.where(rng.random(RUNS) < 0.125, -winds, winds)
        path = (states - rests) @ plant.fine[: PARTS + 1].transpose(0, 2, 1) + pushes[:, None] * winds[:, None]
        peaks = np.maximum(peaks, (path @ plant.rows.T + rests[:, :1] * plant.gains).max(axis=(0, 1)))
        states = path[-1] + rests
    return arrival, counters, (peaks[:2].max(), peaks[2:4].max(), peaks[4])


def creep_increment(plant):
    """The longest step, in quanta, that may be made or omitted at every tick on the way to the target."""
    lift = np.maximum(-plant.rows @ plant.fine[:-1] @ plant.rest, 0).reshape(-1, PARTS, len(plant.rows))
    room = plant.bounds - np.maximum(plant.gains * TARGET * QUANTUM, 0) - plant.gusts[-1]
    return int((room / lift.sum(axis=0).max(axis=0)).min() / QUANTUM)


def printed():
    rng, plant, rows = np.random.default_rng(1), crane(), []

    def row(label, delivered, **options):
        arrival, steps, (swing, acceleration, load) = transfer(rng, plant, delivered, **options)
        times = f"{arrival.mean():.1f} & {arrival.std(ddof=1) / RUNS**0.5:.1f} & {steps.mean():.1f}"
        rows.append(rf"{label} & {times} & {1000 * swing:.1f} & {acceleration:.2f} & {load:.2f} \\")

    for name, loss in (("perfect", 0), ("scattered", 0.25), ("bursty", 0.25), ("scattered", 0.5), ("bursty", 0.5)):
        row(f"{name} & {100 * loss:.0f}", deliveries(rng, loss, name == "bursty", RUNS, 800))
    perfect = np.ones((800, RUNS), bool)
    row("8 & yes", perfect, lead=8)
    row("2 & no", perfect, checks_currency=False)
    row("8 & no", perfect, lead=8, checks_currency=False)
    increment = creep_increment(plant)
    return [
        *rows,
        f"an increment of {increment} cm",
        f"takes {-(-TARGET // increment) * plant.tick:.1f} seconds",
        f"a swing of {1000 * plant.gusts[-1, 0]:.1f} mrad",
    ]


def lag(wind, limits, error=0.0):
    """A first-order lag of unit time constant. With the row -1 and no gain, the limit is on its effort."""
    return Plant([[-1.0]], [1.0], [wind], limits, [error], 0.2, 40)


def step_for(plant, deviation, set_point, lead, request):
    return plant.longest(np.array([[deviation]]), np.array([set_point]), lead, request)[0]


def old_command_does_no_harm(altered):
    """A command with a long lead waits while two with short leads take the set-point away and back."""
    plant = lag(0, [([-1.0], 0, 1), ([1.0], 0, 1)])
    orders = {0: (20, 90), 1: (1, -90), 18: (1, 0)}
    state, set_point, counter, pending, efforts = 0.0, 0, 0, {}, []
    for tick in range(22):
        if tick in pending:
            command, quoted_set_point, quoted_counter = pending[tick]
            if quoted_set_point == set_point if altered else quoted_counter == counter:
                set_point, counter = command, counter + 1
        deviation = state - set_point * QUANTUM
        if tick in orders:
            lead, request = orders[tick]
            pending[tick + lead] = set_point + step_for(plant, deviation, set_point, lead, request), set_point, counter
        efforts.append(abs(deviation))
        state += deviation * np.expm1(-plant.tick)
    return max(efforts) <= 1


def shortened_step_is_safe(altered):
    """Eight replies are lost under a following wind. The next arrives after the wind has turned."""
    plant, command = lag(0.4, [([-1.0], 0, 1)]), 0
    for deviation in [0.4] * 8 + [-0.4]:
        anchor = command if altered else 0
        command = np.clip(step_for(plant, deviation, 0, 1, 500), anchor - 20, anchor + 20)
    return command * QUANTUM + 0.4 <= 1


def cells_cover_the_worst_case(altered):
    """A slow mode that falls about as fast as the wind can lift a quick one."""
    plant = Plant(np.diag([-0.05, -1]), [1.0, 0], [0, 1.0], [([1.0, 1], 1, 0)], [0, 0], 1, 30)
    excess, _ = plant.conditions(np.array([[5.0, 0]]), np.array([0]), 1, 1, pairs_wind_with_ends=altered)
    times = np.linspace(1, 30, 3000)
    return (5 * np.exp(-0.05 * times) - np.expm1(-times)).max() <= excess[0, :-1].max()


def roomy_set_points_are_left(altered):
    """Under a steady wind and a steady sensor error, every report shows the same deviation."""
    wind, error = 0.3, 0.2
    plant, set_points = lag(wind, [([1.0], 1, 1)], error), np.arange(70)

    def passes(deviation):
        excess, slope = plant.conditions(np.full((70, 1), deviation), set_points, 1, 1)
        return (excess + slope).max(axis=1) < 0

    reach = wind if altered else wind + error
    is_roomy = passes(reach) & passes(-reach)
    return is_roomy.any() and all(step_for(plant, wind + error, each, 1, 70) > 0 for each in set_points[is_roomy])


def links_complete_equal_shares(altered):
    rng = np.random.default_rng(2)
    scattered = deliveries(rng, 0.5, False, 200, 400).mean()
    return abs(deliveries(rng, 0.5, True, 200, 400, shares_chain=altered).mean() - scattered) < 0.02


REFUTATIONS = {
    "same-set-point-suffices": old_command_does_no_harm,
    "shortened-from-last-command": shortened_step_is_safe,
    "wind-at-both-ends": cells_cover_the_worst_case,
    "settled-set-without-errors": roomy_set_points_are_left,
    "one-chain-for-both-directions": links_complete_equal_shares,
}
