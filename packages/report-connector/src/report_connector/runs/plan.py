"""What every report is: a plan that can be saved, and the findings that come of carrying it out."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from pydantic import BaseModel

from mcp_core import Notice
from report_connector.runs.past import Reading
from report_connector.runs.reader import Reader
from report_connector.workbook.sheets import Sheet


class Gauge(NamedTuple):
    """Something that a saved report watches. A higher level is worse."""

    level: float
    start: float  # stands for the last check when there has been none
    alert: Callable[[float], Notice | None]  # takes the earlier level; None unless it has risen enough to tell


@dataclass(kw_only=True)
class Findings:
    title: str
    subject: str = ""  # for the file's name
    sheets: Sequence[Sheet]
    figures: Mapping[str, float | None]
    highlights: Sequence[Notice]  # the weightiest first
    method: Sequence[str] = ()  # how to read the figures, and what they do not show
    complete: bool = True  # a request that got no answer makes it False anyway
    gauges: Mapping[str, Gauge] = field(default_factory=dict)
    readings: Mapping[str, Reading] = field(default_factory=dict)  # by series, for later runs to compare with


class Plan(BaseModel):
    """Its JSON is what a saved report stores, so a change to a plan's fields needs a migration."""

    kind: ClassVar[str]
    days_kept: ClassVar[int] = 1  # of its readings
    csv: bool = False

    @property
    def has_alerts(self) -> bool:
        return False

    @abstractmethod
    async def study(self, reader: Reader) -> Findings:
        """Given the same answers, it must ask the same questions: that is how a run is taken up again."""
