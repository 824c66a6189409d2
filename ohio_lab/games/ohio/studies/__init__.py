"""Internal: the topics that `study` offers for Ohio."""

from ohio_lab.games.ohio.studies import bids, games, guide, hands

TOPICS = {
    "bids": bids.SUCCESS,
    "calibration": bids.CALIBRATION,
    "cards": hands.CARDS,
    "trumps": hands.TRUMPS,
    "shapes": hands.SHAPES,
    "guide": guide.GUIDE,
    "styles": bids.STYLES,
    "nils": bids.NILS,
    "rounds": games.ROUNDS,
    "leads": games.LEADS,
}
