"""A crate pushed up a ramp by a horizontal force. Its twin is said to move, though the force is too small."""

import math
from random import Random

from flawline.mechanics import ImpossibleProblem

TOPIC = "friction"
ANSWERS = {"normal_force": {"unit": "N"}, "acceleration": {"unit": "m/s^2"}}
G = 9.81


def draw(random: Random) -> dict:
    return {
        "mass": round(random.uniform(10, 60), 1),
        "slope": round(random.uniform(10, 30), 1),
        "friction": round(random.uniform(0.15, 0.45), 2),
        "push": round(random.uniform(100, 900), 1),
    }


def state(given: dict) -> str:
    return (
        f"A {given['mass']} kg crate rests on a ramp of {given['slope']} degrees (g = {G} m/s^2).\n"
        f"The coefficient of friction, static and kinetic, is {given['friction']}.\n"
        f"A horizontal force of {given['push']} N is applied, and the crate starts to slide up the ramp.\n"
        "Find the normal force on the crate, and its acceleration up the ramp."
    )


def solve(given: dict) -> dict:
    slope, weight = math.radians(given["slope"]), given["mass"] * G
    normal = weight * math.cos(slope) + given["push"] * math.sin(slope)
    net = given["push"] * math.cos(slope) - weight * math.sin(slope) - given["friction"] * normal
    if net <= 0:
        raise ImpossibleProblem("The force is too small to move the crate up the ramp.")
    return {"normal_force": normal, "acceleration": net / given["mass"]}


def make_impossible(given: dict, random: Random) -> dict:
    least_push = given["mass"] * G * math.tan(math.radians(given["slope"]) + math.atan(given["friction"]))
    return {"push": round(least_push * random.uniform(0.6, 0.9), 1)}
