"""Testing a statement at many instances, and summing up what they show."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from verifier.numeric.evidence import Effort, Evidence, Outcome
from verifier.numeric.limits import (
    STEPS,
    Budget,
    Divergent,
    Imprecise,
    NoValue,
    OutOfSteps,
    PastLimit,
    Undefined,
)
from verifier.numeric.optimisation.candidates import OPTIMAL, STATIONARY, UNBEATEN
from verifier.numeric.sampling.draws import SPECIAL, Style
from verifier.numeric.sampling.preparation import prepare
from verifier.numeric.sampling.refuters import Refuters
from verifier.numeric.sampling.sampler import Sampler
from verifier.numeric.sampling.schedule import Sizes, styles
from verifier.numeric.sampling.searches import Searches
from verifier.numeric.sampling.trial import Care, Trial
from verifier.numeric.witnesses.counterexamples import counterexample, difference
from verifier.numeric.witnesses.shrinking import shrink
from verifier.terms import Op, Statement, show


@dataclass(frozen=True, slots=True)
class _Quota:
    wanted: int
    """Instances that agree, after which the sampling stops."""
    needed: int
    """Instances free of coincidence, below which agreement is not reported."""
    attempts: int
    retries: int
    comfortable: int
    """Steps after which the sampling stops as soon as it has what is needed."""
    patience: int
    """Steps after which it stops if the claim was undefined at each of its first instances."""
    steps: int


_QUOTAS = {
    Effort.SCREEN: _Quota(2, 1, 8, 3, 1_500, 2_000, STEPS // 15),
    Effort.CONFIRM: _Quota(3, 2, 40, 6, 3_000, 40_000, STEPS // 3),
    Effort.FULL: _Quota(24, 3, 60, 6, 15_000, 40_000, STEPS),
}
_FIRST_ATTEMPTS = 3
"""Unequal sizes in both orders, and ones."""
_BARREN = 50_000
"""Steps after which the search for a first solution of the assumed equations is given up."""
_CHEAP = 8_000
"""Steps within which a scalar claim, which may have many branches, gets three times its quota."""


def examine(
    statement: Statement, seed: int, effort: Effort = Effort.FULL, refuters: Refuters | None = None
) -> Evidence:
    """Test a statement at random instances. The same calls in the same order give the same answers.

    A screening starts from `refuters`, and adds to them. Without them, the order does not matter.
    """
    budget = Budget(_QUOTAS[effort].steps)
    refuters = refuters if effort is Effort.SCREEN else None
    return replace(_evidence(statement, seed, effort, budget, refuters), spent=budget.spent)


def _evidence(
    statement: Statement, seed: int, effort: Effort, budget: Budget, refuters: Refuters | None
) -> Evidence:
    try:
        problem = prepare(statement)
        if refuters and (trial := refuters.refute(problem, budget)):
            return _difference(trial)
        # A proof is confirmed at other instances than those at which it was screened.
        sampler = Sampler(problem, seed + (effort is Effort.CONFIRM), budget)
        examination = _Examination(sampler, effort)
        if (trial := examination.failing()) is None:
            return examination.summary()
        if refuters:
            refuters.keep(trial)
        if effort is Effort.SCREEN:
            return _difference(trial)
        trial = shrink(sampler, trial)
        return replace(_difference(trial), counterexample=counterexample(trial))
    except RecursionError:
        reason = "the formula and its definitions are nested too deeply to evaluate"
        return Evidence(Outcome.UNDECIDED, "", reason, past_limit=True)
    except NoValue as failure:
        return Evidence(Outcome.UNDECIDED, "", str(failure), vacuous=isinstance(failure, Undefined))


class _Examination:
    def __init__(self, sampler: Sampler, effort: Effort) -> None:
        self.sampler, self.effort, self.quota = sampler, effort, _QUOTAS[effort]
        self.problem, self.budget = sampler.problem, sampler.budget
        self.agreeing: list[Trial] = []
        self.failures: list[tuple[Sizes, Style, NoValue]] = []

    def failing(self) -> Trial | None:
        for trial in self._trials():
            if not trial.holds:
                return trial
            self.agreeing.append(trial)
        return None

    def summary(self) -> Evidence:
        return self._shortfall() or Evidence(
            Outcome.AGREES, _method(self.agreeing), self._coverage()
        )

    def _trials(self) -> Iterator[Trial]:
        yield from self._ordinary()
        if self.effort is not Effort.FULL or self._shortfall():
            return
        yield from Searches(self.sampler, self.agreeing).trials()

    def _ordinary(self) -> Iterator[Trial]:
        problem, quota = self.problem, self.quota
        sorts = styles(moderate=not problem.is_plain)
        attempts = quota.attempts if problem.symbols or problem.sizes else 1
        extra = 3 if self.effort is Effort.FULL and problem.symbols and not problem.shaping else 1
        for sizes in islice(self.sampler.schedule.varied(), attempts * extra):
            if self._is_hopeless(sizes):
                continue
            style = next(sorts) if self.effort is Effort.FULL else Style.GENERIC
            is_thorough = self.effort is Effort.FULL and len(self.agreeing) < 2
            care = Care.THOROUGH if is_thorough else Care.ORDINARY
            care = Care.ROUGH if self.effort is Effort.SCREEN else care
            # One costly instance must leave something for the cheaper ones after it.
            share = (quota.steps - self.budget.spent) * min(attempts, 2) // min(attempts, 3)
            is_barren = bool(problem.constraints.equations) and not self.agreeing
            is_barren &= bool(problem.functions) or not problem.is_dear
            if is_barren and self.budget.spent > _BARREN:
                return
            self.budget.ceiling = self.budget.spent + (min(share, _BARREN) if is_barren else share)
            try:
                trial = self.sampler.trial(sizes, style, quota.retries, care)
                if trial.holds and trial.is_blind:
                    raise Imprecise("a term is too small beside the rest of its sum to be seen")
                yield trial
            except NoValue as failure:
                failure.__context__ = None
                self.failures.append((sizes, style, failure.with_traceback(None)))
            spent, count = self.budget.spent, len(self.agreeing)
            enough = count >= quota.wanted * (extra if spent < _CHEAP else 1)
            if (enough or spent > quota.comfortable) and (
                self.sampler.suspicion or not self._shortfall()
            ):
                return
            if self.effort is Effort.SCREEN and self.sampler.suspicion:
                return
            given_up = _FIRST_ATTEMPTS if spent > quota.patience else attempts
            if spent > quota.steps * 0.9 or (not count and len(self.failures) >= given_up):
                return

    def _is_hopeless(self, sizes: Sizes) -> bool:
        """Whether a generic instance that is no larger has already run out of steps."""
        return any(
            isinstance(failure, OutOfSteps)
            and style is Style.GENERIC
            and all(sizes[name] >= size for name, size in tried.items())
            for tried, style, failure in self.failures
        )

    def _shortfall(self) -> Evidence | None:
        """Why the instances so far are too few to report agreement, if they are."""
        problem = self.problem
        telling = [
            t for t in self.agreeing if t.instance.style not in SPECIAL or not problem.symbols
        ]
        needed = self.quota.needed if problem.symbols or problem.sizes else 1
        failures = self.failures
        if suspicion := self.sampler.suspicion:
            return Evidence(Outcome.UNDECIDED, "", str(suspicion))
        if len(telling) >= needed:
            stuck = [
                name
                for name in problem.sizes
                if all(trial.instance.sizes[name] == 1 for trial in telling)
            ]
            failures = [f for f in failures if any(f[0][name] > 1 for name in stuck)]
            if not failures:
                return self._met_by_chance(telling)
        causes = [failure for _, style, failure in failures if style not in SPECIAL]
        causes = causes or [failure for _, _, failure in failures]
        for cause in sorted(causes, key=lambda cause: not isinstance(cause, PastLimit)):
            if not isinstance(cause, Undefined):
                limited = isinstance(cause, PastLimit)
                return Evidence(Outcome.UNDECIDED, "", str(cause), past_limit=limited)
        if not causes:
            return Evidence(Outcome.UNDECIDED, "", str(OutOfSteps()))
        only_ones = [
            n for n in problem.sizes if telling and all(t.instance.sizes[n] == 1 for t in telling)
        ]
        if only_ones:
            reason = f"it is defined only when {' = '.join(only_ones)} = 1: otherwise {causes[0]}"
        elif telling:
            reason = f"it is defined at too few of the instances tried: {causes[0]}"
        else:
            reason = f"it is defined at none of the instances tried: {causes[0]}"
        return Evidence(Outcome.UNDECIDED, "", reason, vacuous=bool(only_ones) or not telling)

    def _met_by_chance(self, telling: list[Trial]) -> Evidence | None:
        """An equation that could never be solved may hold only at trivial draws, like zero."""
        constraints = self.problem.constraints
        for equation in filter(self.sampler.unsolved.__contains__, constraints.equations):
            is_discrete = all(map(constraints.is_discrete, equation.free))
            if not is_discrete and all(t.instance.is_trivial_for(equation) for t in telling):
                reason = f"only trivial solutions of {show(equation)} were found"
                return Evidence(Outcome.UNDECIDED, "", reason)
        return None

    def _coverage(self) -> str:
        count = len(self.agreeing)
        spans = []
        for name in self.problem.sizes:
            tried = [trial.instance.sizes[name] for trial in self.agreeing]
            low, high = min(tried), max(tried)
            spans.append(f"{name} from {low} to {high}" if low < high else f"{name} = {low}")
        verb = "holds" if self.problem.claim.op != Op.EQUAL else "the sides agree"
        if notes := {trial.note for trial in self.agreeing} - {""}:
            verb = next(note for note in (UNBEATEN, STATIONARY, OPTIMAL) if note in notes)
            verb += "," * bool(self.problem.symbols or spans)
        if not self.problem.symbols and not spans:
            return verb
        return f"{verb} at {count} instance{'s' * (count > 1)}" + "".join(
            (", " if place else ", with ") + span for place, span in enumerate(spans)
        )


def _difference(trial: Trial) -> Evidence:
    method = _method([trial]) if trial.is_rigorous else f"numerical estimate: {_method([trial])}"
    diverges = any(isinstance(side, Divergent) for side in trial.sides)
    return Evidence(
        Outcome.DIFFERS, method, difference(trial), rigorous=trial.is_rigorous, diverges=diverges
    )


def _method(trials: list[Trial]) -> str:
    estimates = sorted({method for trial in trials for method in trial.frame.context.methods})
    if estimates:
        return " and ".join(estimates)
    return "exact arithmetic" if all(trial.is_exact for trial in trials) else "ball arithmetic"
