from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.queue.chore import Nothing
from infra.store.opening import store
from tasks.editors import keep_tastes_current
from tasks.usage import record_use
from tests.support.catalogues import add, ask, brief, exported, ids, manifest
from tests.support.editors import simulate_editors


def test_habits_shape_the_list_until_the_editor_is_forgotten(cli):
    names = simulate_editors(habit=3)
    keep_tastes_current(Nothing())
    keep_tastes_current(Nothing())
    (job,) = open_catalogue("default").jobs.all()
    assert job.reply["used"]

    editor, other = [name for name in names if ids(ask(editor=name)) != ids(ask())][:2]
    assert ask(editor="a stranger") == ask()
    assert ask(editor=editor, method="popular") == ask(method="popular")
    add([brief("added since")])
    for method in ("trs", "spread"):
        limited = ask(editor=editor, method=method, slot={"max_width": 140}, n=99)
        assert "added since" in ids(limited)
        assert max(template["width"] for template in limited["templates"]) <= 140
    assert len({t["cluster"] for t in ask(editor=editor, max_per_cluster=1)["templates"]}) == 5

    record_use(Use(event_id="last", template="added since", editor=editor))
    before = exported()
    cli("forget", editor)
    assert ask(editor=editor) == ask()
    assert ids(ask(editor=other)) != ids(ask())
    assert exported() == before
    assert not [
        item.key for item in store().scan("catalogues/") if editor.encode() in store().get(item.key).data
    ]


def test_editors_without_habits_get_the_impersonal_list(cli):
    names = simulate_editors(habit=0)
    assert not cli("learn-tastes", "--json").json["used"]
    assert manifest().tastes is None
    assert ask(editor=names[0]) == ask()
