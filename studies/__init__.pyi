from . import testing as testing
from ._audit.cases import Replay as Replay
from ._audit.report import audit_report as audit_report
from ._audit.report_result import (
    AuditedBound as AuditedBound,
    AuditReportResult as AuditReportResult,
)
from ._audit.result import AuditedClaim as AuditedClaim, AuditResult as AuditResult
from ._audit.run import audit as audit
from ._certify.predictor import CertifiedModel as CertifiedModel
from ._certify.pretrained.margins import (
    certify_margins as certify_margins,
    certify_svc as certify_svc,
)
from ._certify.pretrained.predictions import certify_predictions as certify_predictions
from ._certify.records import (
    Assumption as Assumption,
    Certificate as Certificate,
    ClassBound as ClassBound,
    DeltaSplit as DeltaSplit,
    Derivation as Derivation,
    Errors as Errors,
    Gain as Gain,
    GridSetting as GridSetting,
    Histogram as Histogram,
    MarginPoint as MarginPoint,
    NewTask as NewTask,
    Printed as Printed,
    Skipped as Skipped,
    Tally as Tally,
    TaskBound as TaskBound,
)
from ._certify.report.result import CertifyResult as CertifyResult
from ._certify.run import certify as certify
from ._certify.saved import load_model as load_model
from ._check.result import CheckPoint as CheckPoint, CheckResult as CheckResult
from ._check.rising import RisingInS as RisingInS
from ._check.run import check as check
from ._check.verdict import Property as Property
from ._core.errors import InputError as InputError
from ._core.result import Result as Result
from ._curve.result import CurvePoint as CurvePoint, CurveResult as CurveResult, Trend as Trend
from ._curve.run import curve as curve
from ._data import Tasks as Tasks, load_tasks as load_tasks, synthetic_tasks as synthetic_tasks
from ._data.tasks import LeftOut as LeftOut, SourceFile as SourceFile
from ._experiments.compare_result import CompareResult as CompareResult
from ._experiments.compare_run import compare as compare
from ._experiments.reproduce_result import (
    DatasetPoint as DatasetPoint,
    PublishedRow as PublishedRow,
    ReproduceAccuracyFigureResult as ReproduceAccuracyFigureResult,
    ReproduceErcFigureResult as ReproduceErcFigureResult,
    ReproduceShapesResult as ReproduceShapesResult,
    ReproduceTableResult as ReproduceTableResult,
    Shape as Shape,
)
from ._experiments.reproduce_run import reproduce as reproduce
from ._experiments.summary import PointOfS as PointOfS, Row as Row
from ._falsify.examples import (
    Example as Example,
    RiskExample as RiskExample,
    StabilityExample as StabilityExample,
)
from ._falsify.result import FalsifyResult as FalsifyResult, LargeCoverage as LargeCoverage
from ._falsify.run import falsify as falsify
from ._formula.result import Entry as Entry, FormulaResult as FormulaResult
from ._formula.run import formula as formula
from ._prove.result import ProveResult as ProveResult
from ._prove.run import prove as prove
from ._stability.comparison import (
    RiskBound as RiskBound,
    SingleTaskComparison as SingleTaskComparison,
)
from ._stability.outcome import (
    Check as Check,
    FreshSeeds as FreshSeeds,
    ModelConstants as ModelConstants,
    OwnFit as OwnFit,
    StabilityOutcome as StabilityOutcome,
    Witness as Witness,
)
from ._stability.result import StabilityResult as StabilityResult
from ._stability.run import stability as stability
from ._stability.sweep import stability_sweep as stability_sweep
from ._stability.sweep_result import (
    StabilitySweepResult as StabilitySweepResult,
    SweepPoint as SweepPoint,
)
from ._stored import load_result as load_result
