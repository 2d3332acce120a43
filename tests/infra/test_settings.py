import pytest

from infra.settings import settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BROKER_URL", "amqp://:sesame@127.0.0.1"),
        ("BROKER_URL", "redis://:sesame/2@127.0.0.1:1/0"),
        ("BROKER_URL", "redis://me:sesame#2@127.0.0.1:1/0"),
        ("BROKER_URL", "redis://:sesame@127.0.0.1:port/0"),
        ("BROKER_URL", "redis://:sesame@127.0.0.1:1/queue"),
        ("TIMEZONE", "Paris"),
        ("TIMEZONE", "Europe"),
        ("NIGHT_HOUR", "24"),
    ],
)
def test_a_bad_setting_is_named_and_no_password_is_shown(name, value, configure, cli):
    configure(**{f"MAKEREADY_{name}": value})
    complaint = cli("status", code=2).err
    assert complaint.startswith(f"error: MAKEREADY_{name}: ")
    assert "sesame" not in complaint


@pytest.mark.parametrize(
    "url", ["redis://localhost", "rediss://me:a%2Fb@[::1]:6380/2?ssl_cert_reqs=required"]
)
def test_usual_redis_urls_are_taken_as_they_are(url, configure):
    configure(MAKEREADY_BROKER_URL=url)
    assert settings().broker_url.get_secret_value() == url
