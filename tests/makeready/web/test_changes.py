import json

from infra.servers.local import free_port
from makeready.web.routes import changes
from tests.support.catalogues import add, ask, brief, ids, sample


def test_a_retirement_does_not_wait_for_a_large_import(service, monkeypatch):
    add(sample(10))
    retired = ids(ask())[0]
    monkeypatch.setattr("tasks.derive.rows.PAIRS_AT_ONCE", 0)  # so it waits for a gpu worker, and none runs
    monkeypatch.setattr(changes, "send", lambda task, argument: task(argument))
    monkeypatch.setattr(changes, "_PATIENCE_SECONDS", 0)
    assert changes.add_templates(changes.NewTemplates(templates=[brief("late")])).status_code == 202

    response = changes.retire_template(changes.OneTemplate(id=retired))
    assert retired not in ids(ask(n=20))
    assert response.status_code == 200
    assert json.loads(response.body) == {"retired": 1, "version": 2, "waiting": 1, "served": True}


def test_with_redis_down_a_retirement_is_served_even_while_an_addition_waits(configure):
    add(sample(10))
    retired = ids(ask())[0]
    configure(MAKEREADY_BROKER_URL=f"redis://127.0.0.1:{free_port()}/0")
    assert changes.add_templates(changes.NewTemplates(templates=[brief("late")])).status_code == 202
    assert changes.retire_template(changes.OneTemplate(id=retired)).status_code == 200
    assert ask(n=20)["admissible"] == 9
