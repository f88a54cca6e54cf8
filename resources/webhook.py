"""Tells the user's webhook of a night's alerts, once."""

import os

from flawline.digests import digest
from resources.project import Project
from resources.storage.files import path_of, write_atomically

_TIMEOUT_S = 20


class NotDelivered(Exception):
    """The message never holds the address, which is often the webhook's only secret."""


def send_alerts(project: Project, round: str, alerts: list[str]) -> None:
    """The body's `text` is what chat services show."""
    import httpx

    settings, receipt = project.config.nightly, path_of(project.data / "alerts", round, digest(alerts)[:16])
    if settings is None or not alerts or not (settings.webhook or settings.webhook_env) or receipt.exists():
        return
    address = settings.webhook or os.environ.get(settings.webhook_env or "")
    if not address:
        raise NotDelivered(f"The alert was not sent, because {settings.webhook_env} is not set.")
    text = "\n".join([f"Flawline, {round}:", *alerts])
    try:
        with httpx.Client(transport=httpx.HTTPTransport(retries=2), timeout=_TIMEOUT_S) as client:
            response = client.post(address, json={"text": text, "round": round, "alerts": alerts})
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NotDelivered(f"The alert could not be sent to the webhook ({type(error).__name__}).") from None
    if not response.is_success:
        raise NotDelivered(f"The webhook refused the alert with status {response.status_code}.")
    write_atomically(receipt, text.encode())
