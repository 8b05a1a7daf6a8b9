import os
import stat
import subprocess
import sys

import pytest

from tfsent.files import atomic_write


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private_even_while_it_is_replaced(tmp_path):
    (path := tmp_path / "out.csv").touch(0o640)
    with atomic_write(path) as scratch:
        scratch.write_text("new")
        assert not scratch.stat().st_mode & 0o007
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o640)


def test_the_next_write_removes_what_a_killed_command_left_but_not_a_live_ones(tmp_path):
    code = "import os, sys; from tfsent.files import atomic_write as w\n"
    code += "with w(sys.argv[1]) as scratch: scratch.write_text('half'); os._exit(9)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv"], check=False)
    assert len(list(tmp_path.iterdir())) == 1
    (live := tmp_path / f".c.{os.getppid()}.part.csv").touch()
    with atomic_write(tmp_path / "b.csv") as scratch:
        scratch.write_text("whole")
    assert set(tmp_path.iterdir()) == {live, tmp_path / "b.csv"}
