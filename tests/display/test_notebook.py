import sys
import types

import pytest
from IPython.core.interactiveshell import InteractiveShell

from adbook.display import fault, raises, text


def test_an_edited_listing_reaches_all_its_users(monkeypatch):
    rules, user = (types.ModuleType(f"adbook.{n}") for n in ("rules", "user"))
    exec("K = 2\ndef f(): return K", vars(rules))
    user.f = rules.f
    for module in (rules, user):
        monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(user_ns={"alias": rules.f})
    shell.run_line_magic("load_ext", "adbook.display.notebook")
    shell.run_cell_magic("module", "adbook.rules", "def f(): return 10 * K")
    assert rules.f() == user.f() == shell.user_ns["alias"]() == 20
    # A name that the cell prints is the notebook's, whatever held it before.
    shell.user_ns["g"] = "the other framework's"
    shell.run_cell_magic("module", "adbook.rules", "g = lambda: K")
    assert shell.user_ns["g"]() == 2


def test_a_mended_fault_stops_a_build_but_not_a_notebook(monkeypatch, capsys):
    monkeypatch.setenv("BOOK_LANG", "en")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell()
    monkeypatch.setattr(text, "get_ipython", lambda: shell)
    with pytest.raises(AssertionError, match="nothing was raised"), raises():
        pass
    shell.run_line_magic("load_ext", "adbook.display.notebook")
    with raises():
        fault(True)
        fault(False)
    assert capsys.readouterr().out.lower().count("fixed in this version") == 2
