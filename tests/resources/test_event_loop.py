import asyncio
import signal
import threading

import pytest

from resources.event_loop import wait_for


def test_ctrl_c_that_reaches_another_thread_still_stops_the_work():
    steps = []

    async def work():
        await asyncio.sleep(0.1)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        await asyncio.sleep(20)
        steps.append("went on")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            wait_for(work())
    finally:
        signal.signal(signal.SIGINT, before)
    assert steps == []
