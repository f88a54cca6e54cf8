"""Ranks a split's items by how far the models' answers speak against their keys."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flawline.questions._grading import CORRECT, WRONG
from flawline.questions._items import spelt_out
from flawline.questions.analyses._structure import Sign, structural_signs
from flawline.records import Item, Json

LEAST_MODELS = 3
OUTVOTED, DISPUTED = "outvoted", "disputed"
_AGAINST, _UNITED, _TOPIC = 0.75, 0.15, 0.10
"""The parts of a suspicion. They were chosen on half of the subjects of MMLU-Redux: see perf/questions_suspects.py."""
_TOPIC_PRIOR_ITEMS = 20
_RIVALS = 3
_LEAST_WEIGHT = 0.1


@dataclass(frozen=True)
class Vote:
    """`answer` is None where only the other tool's verdict is known."""

    is_for_key: bool
    answer: str | None


Votes = Mapping[str, Mapping[str, Sequence[Vote]]]
"""By model and item id, one for each round and variant."""


@dataclass(frozen=True)
class Suspect:
    item_id: str
    suspicion: float
    suggested_answer: str | None
    reason: str
    kinds: Sequence[str]
    voters: Mapping[str, Sequence[str]]
    """The models that gave each answer."""


@dataclass
class _Poll:
    """Of one item. A model has one vote, which its rounds share, weighted by its ability."""

    for_key: float = 0.0
    total: float = 0.0
    rivals: dict[str, float] = field(default_factory=dict)
    voters: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    models: int = 0
    dissenters: int = 0

    @property
    def against(self) -> float:
        return 1 - self.for_key / self.total


def vote_of(outcome: str, detail: Json) -> Vote | None:
    """A reply with no answer says nothing of the key, and abstains."""
    if outcome not in (CORRECT, WRONG):
        return None
    is_read_alike = detail.get("ours", outcome) == outcome
    return Vote(outcome == CORRECT, detail.get("extracted") if is_read_alike else None)


def rank_suspects(items: Sequence[Item], votes: Votes) -> list[Suspect]:
    """The likeliest first. An item against which there is nothing is left out."""
    weights = {model: _weight(own) for model, own in votes.items()}
    polls = {item.id: _poll(item, votes, weights) for item in items}
    disputes, signs = _disputes_by_topic(items, polls), structural_signs(items)
    suspects = []
    for item in items:
        poll = polls[item.id]
        own = [*signs.get(item.id, ())]
        suggested = _suggestion(poll)
        # Among few models, one's word against a key is no evidence.
        if poll.dissenters and (poll.models >= LEAST_MODELS or suggested):
            united = max(poll.rivals.values(), default=0) / poll.total
            suspicion = _AGAINST * poll.against + _UNITED * united + _TOPIC * disputes[item.stratum]
            # Nor is it much where most of the models were not asked.
            suspicion *= min(1.0, poll.models / max(LEAST_MODELS, len(votes) / 2))
            own.insert(0, Sign(OUTVOTED if suggested else DISPUTED, suspicion, _told(item, poll)))
        if own:
            suspicion, reason = round(max(sign.suspicion for sign in own), 6), " ".join(sign.reason for sign in own)
            suspects.append(Suspect(item.id, suspicion, suggested, reason, [sign.kind for sign in own], poll.voters))
    return sorted(suspects, key=lambda each: -each.suspicion)


def _weight(own: Mapping[str, Sequence[Vote]]) -> float:
    """The log-odds of the model's answer against any one of a few rivals, so that a guesser counts for little."""
    right = sum(sum(vote.is_for_key for vote in each) / len(each) for each in own.values())
    return max(_LEAST_WEIGHT, math.log(_RIVALS * (right + 1) / (len(own) - right + 1)))


def _poll(item: Item, votes: Votes, weights: Mapping[str, float]) -> _Poll:
    poll = _Poll()
    key = next(iter(item.key["answers"]), "right by their grade")
    for model, own in votes.items():
        given = own.get(item.id, ())
        for vote in given:
            share = weights[model] / len(given)
            poll.total += share
            poll.for_key += share * vote.is_for_key
            answer = key if vote.is_for_key else vote.answer or "wrong by their grade"
            if vote.answer and not vote.is_for_key:
                poll.rivals[answer] = poll.rivals.get(answer, 0) + share
            if model not in poll.voters[answer]:
                poll.voters[answer].append(model)
        poll.models += bool(given)
        poll.dissenters += not all(vote.is_for_key for vote in given)
    return poll


def _suggestion(poll: _Poll) -> str | None:
    """The one answer that outweighs the key and every other, if more than one model gave it."""
    ranked = sorted(poll.rivals, key=lambda answer: -poll.rivals[answer])
    if not ranked or len(poll.voters[ranked[0]]) < 2:
        return None
    runner_up = max([poll.for_key, *(poll.rivals[answer] for answer in ranked[1:])])
    return ranked[0] if poll.rivals[ranked[0]] > runner_up + 1e-9 else None


def _disputes_by_topic(items: Sequence[Item], polls: Mapping[str, _Poll]) -> dict[str, float]:
    """Bad keys come in batches. A small topic's share of votes against its keys is drawn towards the split's."""
    shares = defaultdict(list)
    for item in items:
        if polls[item.id].models:
            shares[item.stratum].append(polls[item.id].against)
    overall = sum(map(sum, shares.values())) / (sum(map(len, shares.values())) or 1)
    prior = _TOPIC_PRIOR_ITEMS
    return {topic: (sum(own) + prior * overall) / (len(own) + prior) for topic, own in shares.items()}


def _told(item: Item, poll: _Poll) -> str:
    key = f"the key, {spelt_out(item, item.key['answers'][0])}" if item.key["answers"] else "the key"
    told = f"{poll.dissenters} of {poll.models} models went against {key}."
    if not poll.rivals:
        return told
    rival = max(poll.rivals, key=lambda answer: poll.rivals[answer])
    return f"{told} {len(poll.voters[rival])} answered {spelt_out(item, rival)}."
