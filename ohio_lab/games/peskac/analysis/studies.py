"""What Peskac offers to `study` and `reference`."""

from ohio_lab.analysis.topic import Studies
from ohio_lab.core.match import POINT
from ohio_lab.core.rules import GameRules
from ohio_lab.games.peskac.rules.sevens import WINNERS_POINTS


class PeskacStudies(Studies):
    has_reference_run = True

    def skill_variants(self, rules: GameRules) -> dict[str, GameRules]:
        schedule = [rules.round_alone(index).kind for index in range(len(rules.hand_sizes))]
        halves = {kind: [kind] * schedule.count(kind) for kind in schedule}
        alone = {kind: rules.with_options({"schedule": deals}) for kind, deals in halves.items()}
        return {"whole match": rules} | alone

    def greatest_swing(self, round: GameRules) -> int:
        if round.kind == "sevens":  # in which even the last player scores
            return POINT * (WINNERS_POINTS - (WINNERS_POINTS >> round.players - 1))
        return super().greatest_swing(round)
