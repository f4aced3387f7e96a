import pytest

from researchwiki import ConfigError
from researchwiki.settings.load import load_settings, load_watchlist


def write(root, name, content):
    (root / "config").mkdir()
    (root / "config" / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("feed:\n  categries: [cs.AI]\n", "`feed.categries`"),
        ("budget:\n  run_usd: lots\n", "`budget.run_usd`"),
        ("time_zone: Mars/Olympus\n", "`time_zone`"),
        ("feed: [\n", "line 2"),
    ],
)
def test_a_mistake_names_its_file_and_key(tmp_path, text, named):
    with pytest.raises(ConfigError) as raised:
        load_settings(write(tmp_path, "settings.yaml", text))
    assert "settings.yaml" in raised.value.message
    assert named in raised.value.message


def test_a_near_miss_suggests_the_key(tmp_path):
    with pytest.raises(ConfigError) as raised:
        load_watchlist(write(tmp_path, "watchlist.json", '{"keyword": ["agents"]}'))
    assert raised.value.hint == "Did you mean `keywords`?"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_as_people_type_them(tmp_path, encoding):
    text = "Writer: Claude\r\nFeed:\r\n  Categories: cs.RO, cs.CR\r\nbudget:\r\n"
    settings = load_settings(write(tmp_path, "settings.yaml", text.encode(encoding)))
    assert (settings.writer, settings.feed.categories) == ("claude", ("cs.RO", "cs.CR"))
    assert (settings.feed.top, settings.budget.run_usd) == (25, 3)


def test_a_list_taken_out_of_the_watchlist_stays_out(tmp_path):
    watchlist = load_watchlist(write(tmp_path, "watchlist.json", '{"Keywords": ["knots", " "]}'))
    assert (watchlist.keywords, watchlist.labs) == (("knots",), ())
