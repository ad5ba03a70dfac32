"""Guesses at how far through some directions a traveller is, and how each junction and each move changes them."""

from collections.abc import Iterator
from typing import NamedTuple

from routeval.walk.fit import legs_of, staying, taking
from routeval.walk.scene import Junction, Way

LOOK_AHEAD = 6  # steps, since one junction may hold several short ones
SLACK_M = 50.0  # that a told distance may be out by, besides a share of it
OUT_OF_REACH = 7.0
EXACT_SHARE, ROUGH_SHARE = 0.08, 0.25


class Guess(NamedTuple):
    cost: float = 0.0
    leg: int = -1
    gone_m: float = 0.0


class Progress:
    def __init__(self, directions: str) -> None:
        self.legs = self._all = legs_of(directions)
        is_exact = any(leg.metres and leg.metres > 100 and leg.metres % 50 and not leg.metres % 10 for leg in self.legs)
        self._share = EXACT_SHARE if is_exact else ROUGH_SHARE

    def read_to(self, stop: int) -> None:
        """Heed the words only as far as they say that this stop is reached. Stop 0 is the end."""
        ends = [index + 1 for index, leg in enumerate(self._all) if leg.arrives]
        self.legs = self._all[: ends[stop - 1]] if 0 < stop <= len(ends) else self._all

    def leaving(self, guess: Guess, junction: Junction, way: Way) -> Iterator[Guess]:
        cost, at, gone_m = guess
        if at >= 0:
            is_due = (told_m := self.legs[at].metres) and gone_m > told_m - SLACK_M / 2
            yield Guess(cost + staying(self.legs[at], junction, way) + 0.5 * bool(is_due), at, gone_m)
        for index, passed, told_m in self._next_legs(at, gone_m):
            early = self._misfit(told_m - gone_m, told_m)
            trust = 1.0 if index == at + 1 and at >= 0 else 0.4
            yield Guess(cost + passed + early + taking(self.legs[index], junction, way, trust), index, 0.0)

    def moved(self, guess: Guess, metres: float, junction: Junction) -> Iterator[Guess]:
        """A step may also begin between two junctions, where a street bends or takes another name."""
        cost, at, before_m = guess
        leg, gone_m = self.legs[at], before_m + metres
        over, was_over = (self._misfit(m - leg.metres, leg.metres) if leg.metres else 0.0 for m in (gone_m, before_m))
        yield Guess(cost + over - was_over, at, gone_m)
        for index, passed, told_m in self._next_legs(at, gone_m):
            later = self.legs[index]
            on, was_on = later.likeness(junction.street), leg.likeness(junction.street)
            if on:
                named = 2.5 - 4.0 * on if on > was_on else 1.5 - 0.8 * on
            else:
                named = 4.0 if later.names else 2.0 - 1.5 * ("unnamed" in junction.street)
            into_m = min(metres, max(0.0, gone_m - told_m)) if leg.metres else metres / 2
            misfit = self._misfit(told_m - gone_m, told_m) + self._misfit(into_m - (later.metres or into_m), into_m)
            yield Guess(cost + passed + named + misfit, index, into_m)

    def unfinished(self, guess: Guess) -> float:
        """The cost of stopping here."""
        rest = self.legs[guess.leg :]
        told_m = sum(leg.metres or 0.0 for leg in rest)
        return 1.5 * (len(rest) - 1) + self._misfit(told_m - guess.gone_m, told_m)

    def is_spent(self, guess: Guess) -> bool:
        told_m = self.legs[-1].metres
        return guess.leg == len(self.legs) - 1 and told_m is not None and guess.gone_m >= told_m - SLACK_M

    def _next_legs(self, at: int, gone_m: float) -> Iterator[tuple[int, float, float]]:
        """Each within reach, with the cost of passing over those before it, and the metres told up to it."""
        passed, told_m = 0.0, (self.legs[at].metres or 0.0) if at >= 0 else 0.0
        for index in range(at + 1, min(len(self.legs), at + 1 + LOOK_AHEAD)):
            if passed + self._misfit(told_m - gone_m, told_m) > OUT_OF_REACH and index > 0:
                return
            yield index, passed, told_m
            leg = self.legs[index]
            passed += min(2.5, 0.3 + leg.metres / 100) if leg.metres else 2.5 if leg.names else 0.8
            told_m += leg.metres or 0.0

    def _misfit(self, off_m: float, told_m: float) -> float:
        slacks = max(0.0, off_m) / (SLACK_M + self._share * told_m)
        return slacks**2 if slacks < 2 else 2 * slacks
