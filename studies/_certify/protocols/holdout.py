"""One model through one protocol: tuned, trained, and set against its rival."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._data.names import counted
from ..learners.kernel import train
from ..learners.new_task import Adapter, score_new_tasks
from ..learners.rivals import Alone, constant
from ..learners.trainer import Rows, is_ours
from ..plan import Question
from ..predictor import CertifiedModel
from ..proofs.budget import Budget
from ..proofs.evidence import Evidence, OwnProof, Rival
from ..records import Assumption, Gain
from ..rows.scored import Array, Index, ScoredRows
from ..tuners.search import Request, Tuned, rival, tune
from . import pick_to_learn, progressive
from .averaged import Averaged
from .preparation import Prepared


@dataclass(frozen=True)
class Outcome:
    """A predictor, in words too, with its evidence.

    `last` is the model that was trained last, on `train`, as the best of `candidates`. If those
    rows are no random sample, the baseline is measured on `sample`.
    """

    predictor: CertifiedModel | Averaged
    words: str
    evidence: Evidence
    last: CertifiedModel
    train: Rows
    assumptions: tuple[Assumption, ...] = ()
    candidates: int = 1
    sample: ScoredRows | None = None


@dataclass(frozen=True)
class Route:
    """What every model of one report shares. `known` is the evidence before any training."""

    data: Prepared
    asked: Question
    known: Evidence

    def run(self, model: Any) -> Outcome:
        protocols = {"pick-to-learn": self._pick_to_learn, "progressive": self._progressive}
        return protocols.get(self.asked.protocol, self._holdout)(self.data.trainer.recoded(model))

    def _request(self, model: Any, rows: Rows, aside: Index) -> Request:
        trainer, tasks = self.data.trainer, self.data.trainer.tasks
        features = trainer.features(None if self.asked.any_kind else model, aside)
        return Request(
            model=model,
            X=features(tasks.features)[0],
            y=trainer.y,
            task_ids=tasks.task_ids,
            rows=list(rows),
            reference=aside,
            risk=self.asked.risk,
            any_kind=self.asked.any_kind,
            groups=None if tasks.groups is None else tasks._units,
            y_range=trainer.y_range,
            seed=trainer.seed,
            kappa=features.kappa,
        )

    def _tuned(self, model: Any, rows: Rows, aside: Index) -> Tuned | None:
        if self.asked.tune == "none":
            return None
        return tune(self.asked.tune, self._request(model, rows, aside))

    def _rival(self, model: Any, rows: Rows, aside: Index) -> CertifiedModel:
        """The rival, from the same rows. Ours are tuned even if the model is not."""
        trainer = self.data.trainer
        if self.asked.against == "constant":
            other = constant(self.asked.risk)
        elif is_ours(model):
            other = rival(self._request(model, rows, aside)).model
        else:
            other = Alone(model, balanced=trainer.balanced, ranks=trainer.ranks)
        return trainer.fit(other, rows, aside=aside)

    def _about_rival(self, model: Any) -> tuple[Assumption, ...]:
        if self.asked.against is None:
            return ()
        who = "the same model with the same settings, fitted to each task alone"
        if self.asked.against == "constant":
            who = "each task's best constant"
        elif is_ours(model):
            who = "independent learners, tuned by cross-validation"
        text = f"The rival is {who}, on the model's training rows. It saw no row that scored it."
        return (Assumption("enforced", text),)

    def _holdout(self, model: Any) -> Outcome:
        data, trainer = self.data, self.data.trainer
        tuned = self._tuned(model, data.train, data.aside)
        chosen, notes = (tuned.model, tuple(tuned.notes)) if tuned else (model, ())
        predictor, evidence = train(chosen, data, self.known)
        if tuned:
            evidence = tuned.evidence(predictor.estimator, evidence)
        if self.asked.against and data.held:
            other = self._rival(model, data.train, data.aside)
            theirs = trainer.sample(other, data.held).predictions
            if trainer.pairs and not trainer.ranks:
                # At a score of 0 the rival answers -1. To count that as an error would add gain.
                theirs = [np.where(scores == 0, -1.0, scores) for scores in theirs]
            evidence = replace(evidence, rival=Rival(self.asked.against, theirs))
        if data.new:
            adapter = Adapter(trainer, chosen, data.train, data.aside)
            sample, about = score_new_tasks(adapter, data)
            evidence, notes = replace(evidence, new_tasks=sample), notes + about
            predictor = replace(predictor, _adapter=adapter)
        words = f"the model trained on the {counted(len(predictor.train_rows), 'training row')}"
        notes += self._about_rival(model)
        candidates = tuned.candidates if tuned else 1
        return Outcome(predictor, words, evidence, predictor, data.train, notes, candidates)

    def _pick_to_learn(self, model: Any) -> Outcome:
        data, trainer = self.data, self.data.trainer
        tuned = self._tuned(model, data.train, data.aside)
        chosen, notes = (tuned.model, tuple(tuned.notes)) if tuned else (model, ())
        run = pick_to_learn.learn(
            lambda rows: trainer.fit(chosen, rows, aside=data.aside),
            trainer.margins,
            data.train,
            data.held or (),
            trainer.strata,
        )
        proof = OwnProof(
            pick_to_learn.NAME,
            run.certificate,
            lambda t, budget: pick_to_learn.limit(run.sizes[t], run.counts[t], budget),
        )
        evidence = replace(self.known, train=trainer.sample(run.model, run.train), protocol=proof)
        rows = counted(len(run.model.train_rows), "row")
        words = f"the last model of Pick-to-Learn, trained on {rows}"
        notes += run.assumptions
        whole = trainer.sample(run.model, _joined([data.train, data.held]))
        return Outcome(run.model, words, evidence, run.model, run.train, notes, sample=whole)

    def _progressive(self, model: Any) -> Outcome:
        trainer, measure, plan = self.data.trainer, self.data.measure, self.data.rounds
        assert plan is not None

        def fit(rows: Rows) -> CertifiedModel:
            tuned = self._tuned(model, rows, np.concatenate(rows))
            return trainer.fit(tuned.model if tuned else model, rows, aside=np.concatenate(rows))

        def losses(predictor: CertifiedModel, index: Index) -> Array:
            return measure(trainer.outputs(predictor, [index])[0], trainer.y[index])

        def task(t: int, budget: Budget) -> float:
            alone = replace(run, pilot=run.pilot[t : t + 1], scored=run.scored[t : t + 1])
            return alone.certificate(budget, measure.scale).bound

        run = progressive.validate(fit, losses, plan)
        proof = OwnProof(progressive.NAME, lambda b: run.certificate(b, measure.scale), task)
        evidence, notes = self.known, run.assumptions + self._about_rival(model)
        if against := self.asked.against:
            theirs = progressive.validate(
                lambda rows: self._rival(model, rows, np.concatenate(rows)), losses, plan
            )

            def gain(budget: Budget) -> Gain:
                measured, lower = run.gain(theirs, budget, measure.scale)
                return Gain(against=against, measured=measured, lower=lower)

            proof = replace(proof, gain=gain)
            evidence = replace(evidence, rival=Rival(against, []))
            notes += (Assumption("enforced", progressive.GAIN_NOTE),)
        last, tasks = run.models[-1], trainer.tasks
        predictor = Averaged(run.models, run.weights, np.array(tasks.names), last.train_rows)
        fitted = [
            predictor.predict(tasks.features[own], tasks=tasks.task_ids[own]) for own in run.train
        ]
        scores = map(trainer.outputs, run.models, plan.rounds)
        held = trainer.scored(_joined(plan.rounds), _joined(scores))
        evidence = replace(
            evidence, train=trainer.scored(run.train, fitted), held=held, protocol=proof
        )
        words = f"the average of the {len(run.models)} models of progressive validation"
        return Outcome(predictor, words, evidence, last, run.train, notes)


def _joined(rounds: Any) -> list[Any]:
    """Each task's values of all rounds."""
    return [np.concatenate(own) for own in zip(*rounds, strict=True)]
