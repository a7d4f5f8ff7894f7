"""The real SAM application, deployed to emulators on loopback.

ministack hosts every service but one: moto executes the state machine, because it is strict
about paths, payload sizes and retries where ministack is not.
"""

from c7score.local.stack import LocalStack

__all__ = ["LocalStack"]
