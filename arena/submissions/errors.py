"""A LoadError says why a submission cannot play."""

from arena.faults import Fault


class LoadError(Exception):
    """A submission cannot play. The message is for its author."""

    def __init__(self, fault: Fault | str) -> None:
        self.fault = Fault("start", fault) if isinstance(fault, str) else fault
        super().__init__(self.fault.message)
