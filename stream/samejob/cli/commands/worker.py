import os
import sys

import click

from samejob.cli.options import SCORING, SERVERS, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings

_OWN = ("partitions", "standby", "metrics_host", "metrics_port", "stall_seconds")


@click.command("worker")
@click.option("--accept-loss", is_flag=True, help="Go on although part of the history is gone.")
@with_settings(*SERVERS, *SCORING, "map", "date_order", *_OWN)
def command(accept_loss: bool, settings: Settings) -> None:
    """Answer postings.raw on postings.dedup, until stopped.

    Creates the topics that are missing. Start several to spread markets and to have a standby.
    Logs are JSON lines on standard error. SIGTERM finishes the step in hand and exits with 0.
    """
    import signal

    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))  # until it joins, it owes nothing

    import asyncio
    import logging

    from samejob.service.health import log_as_json
    from samejob.service.stages import TopicRecreated
    from samejob.service.worker import Worker

    log_as_json()
    log, status = logging.getLogger("samejob"), 1
    try:
        asyncio.new_event_loop().run_until_complete(Worker(settings, accept_loss).run())
        status = 0
    except TopicRecreated as error:
        log.warning(f"{error}; starting anew")
        os.execv(sys.executable, sys.orig_argv)
    except SamejobError as error:
        log.error(str(error))
    except Exception:
        log.exception("the worker failed")
    os._exit(status)  # a stage's thread can be waiting for a server that is gone
