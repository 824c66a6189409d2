"""`ohio-lab engine`"""

import sys
from typing import Annotated

from typer import Option

from ohio_lab.cli import shared


def engine(
    rules: shared.Rules = "ohio",
    bot: Annotated[str, Option(metavar="NAME", help=f"{shared.BOT_FORMS}.")] = "expert",
    seed: Annotated[int, Option(help="Fixes the bot's random draws.")] = 0,
) -> None:
    """Answer JSON positions on standard input with moves, one a line."""
    from ohio_lab.ai.naming import find_bot
    from ohio_lab.base.errors import seed_or_fresh
    from ohio_lab.engine.protocol import answers
    from ohio_lab.engine.seating import SeatedBot
    from ohio_lab.model import presets

    output, house_rules, seed = sys.stdout, presets.rules(rules), seed_or_fresh(seed)
    with shared.clean_output():
        for answer in answers(sys.stdin.buffer, house_rules, SeatedBot(find_bot(bot)), seed):
            print(answer, file=output, flush=True)
