from .proof import Goal, Step


def subgoals(goal: Goal, step: Step) -> list[Goal]:
    raise NotImplementedError
