"""Internal: the contract that every game fills in: rules, a match, a view, a policy and deals."""
