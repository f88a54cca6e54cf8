"""F09: a preloaded bolt in a sleeve of another metal is warmed, and then pulled."""

from random import Random

import numpy as np
from scipy.optimize import brentq

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive, signed
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step


class Joint(Inputs, frozen=True):
    shank_length_mm: float = positive("Ld")
    thread_length_mm: float = positive("Lt")
    shank_area_mm2: float = positive("Ad")
    thread_area_mm2: float = positive("At")
    sleeve_area_mm2: float = positive("As")
    bolt_modulus_mpa: float = positive("Eb")
    sleeve_modulus_mpa: float = positive("Es")
    bolt_expansion_um_per_m_k: float = positive("ab")
    sleeve_expansion_um_per_m_k: float = positive("asl")
    preload_kn: float = positive("Fi")
    temperature_rise_k: float = signed("dT")
    load_kn: float = positive("P")


class BoltedJoint(WorkedFamily[Joint]):
    name = "F09"
    title = "Preloaded bolted joint"
    inputs = Joint
    defect_type = "false_premise"
    flaw_words = ("separat", "open", "gap", "clamp")
    text = (
        "A bolt clamps a sleeve between a rigid head and a rigid nut. Within the grip the bolt has a shank of length "
        "Ld = {Ld} mm and area Ad = {Ad} mm^2, and a threaded part of length Lt = {Lt} mm and area At = {At} mm^2. "
        "The sleeve fills the grip and has area As = {As} mm^2.\n"
        "The bolt has modulus Eb = {Eb} MPa and expansion coefficient ab = {ab} µm/(m·K); the sleeve has Es = {Es} "
        "MPa and asl = {asl} µm/(m·K). Both stay elastic, in uniform axial stress. The sleeve cannot carry tension.\n"
        "The bolt is tightened cold to a preload of Fi = {Fi} kN. The whole joint is then warmed by dT = {dT} K.\n"
        "While it is warm, an external load of P = {P} kN pulls the head and the nut apart, and the sleeve remains in "
        "compression."
    )
    lines = (
        Step("L", "the grip", "Ld + Lt", "mm"),
        Step(
            "kb",
            "the stiffness of the bolt",
            "Eb/(Ld/Ad + Lt/At)/1000",
            "kN/mm",
            slips=(Slip("parts_in_parallel", "formula", "Eb*(Ad/Ld + At/Lt)/1000"),),
        ),
        Step(
            "ks",
            "the stiffness of the sleeve",
            "Es*As/L/1000",
            "kN/mm",
            slips=(Slip("wrong_modulus", "formula", "Eb*As/L/1000"),),
        ),
        Step(
            "C",
            "the bolt's share of an external load",
            "kb/(kb + ks)",
            slips=(Slip("bolt_takes_no_load", "shortcut", "0"), Slip("shares_exchanged", "formula", "ks/(kb + ks)")),
        ),
        Step(
            "Fw",
            "the preload when warm, before the external load acts",
            "Fi + 1e-6*(asl - ab)*dT*L*kb*ks/(kb + ks)",
            "kN",
            "warm_preload_kn",
            (
                Slip("ignore_warming", "shortcut", "Fi"),
                Slip("mismatch_reversed", "sign", "Fi + 1e-6*(ab - asl)*dT*L*kb*ks/(kb + ks)"),
            ),
        ),
        Require("Fw", "the change of temperature alone loosens the joint"),
        Step("Ps", "the external load at which the warm joint would open", "Fw/(1 - C)", "kN", "separation_load_kn"),
        Step(RATIO, "the load over the separation load", "P/Ps"),
        Step(
            "Fb",
            "the tension in the bolt under the load",
            "Fw + C*P",
            "kN",
            "bolt_force_kn",
            (Slip("whole_load_on_bolt", "shortcut", "Fw + P"),),
        ),
        Step("Fs", "the compression in the sleeve under the load", "Fb - P", "kN", "sleeve_force_kn"),
    )
    premise = Premise(
        "load_kn", "ratio*Ps", "The warm joint opens at {Ps} kN, so the sleeve cannot be in compression under {P} kN."
    )
    other_readings = (OtherReading("cooling", "warmed by", {"temperature_rise_k": -1}),)

    def draw_data(self, random: Random) -> Joint:
        shank, thread = random.choice(((78.5, 58), (113, 84.3), (201, 157), (314, 245)))
        modulus, expansion = random.choice(((70_000, 23), (105_000, 19), (45_000, 26)))
        return Joint(
            shank_length_mm=random.randint(25, 70),
            thread_length_mm=random.randint(10, 35),
            shank_area_mm2=shank,
            thread_area_mm2=thread,
            sleeve_area_mm2=between(random, 4 * shank, 8 * shank),
            bolt_modulus_mpa=205_000,
            sleeve_modulus_mpa=modulus,
            bolt_expansion_um_per_m_k=12,
            sleeve_expansion_um_per_m_k=expansion,
            preload_kn=between(random, 0.2 * thread, 0.35 * thread),
            temperature_rise_k=random.randint(30, 80),
            load_kn=1,
        )

    def method_b(self, given: Joint) -> Solution:
        """Springs with unstressed lengths and a contact: a search for the grip at which the head is in equilibrium."""
        grip = given.shank_length_mm + given.thread_length_mm
        parts = ((given.shank_length_mm, given.shank_area_mm2), (given.thread_length_mm, given.thread_area_mm2))
        bolt_give = sum(1e3 * length / (given.bolt_modulus_mpa * area) for length, area in parts)
        sleeve_give = 1e3 * grip / (given.sleeve_modulus_mpa * given.sleeve_area_mm2)
        # Lengths are measured from the cold, unstressed sleeve's. Tightening shortens the bolt's.
        warming = 1e-6 * given.temperature_rise_k * grip
        bolt_length = given.bolt_expansion_um_per_m_k * warming - given.preload_kn * (bolt_give + sleeve_give)
        sleeve_length = given.sleeve_expansion_um_per_m_k * warming

        def forces(length: float) -> tuple[float, float]:
            return (length - bolt_length) / bolt_give, max(0.0, sleeve_length - length) / sleeve_give

        def under(load: float) -> tuple[float, float]:
            return forces(brentq(lambda length: np.subtract(*forces(length)) - load, -grip, grip, xtol=1e-14))

        separation, (bolt, sleeve) = forces(sleeve_length)[0], under(given.load_kn)
        if separation <= 0:
            raise OutOfScope("the change of temperature alone loosens the joint")
        answers = {
            "warm_preload_kn": under(0)[0],
            "separation_load_kn": separation,
            "bolt_force_kn": bolt,
            "sleeve_force_kn": sleeve,
        }
        return self.conclude(given.load_kn / separation, answers)
