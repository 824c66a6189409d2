"""What Peskac offers to `study` and `reference`."""

from ohio_lab.analysis.topic import Studies
from ohio_lab.core.rules import GameRules


class PeskacStudies(Studies):
    has_reference_run = True

    def skill_variants(self, rules: GameRules) -> dict[str, GameRules]:
        schedule = rules.as_options()["schedule"]
        halves = {kind: [kind] * schedule.count(kind) for kind in schedule}
        alone = {kind: rules.with_options({"schedule": deals}) for kind, deals in halves.items()}
        return {"whole match": rules} | alone
