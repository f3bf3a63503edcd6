"""The command that installs an extra."""

import sys

from annotator.domain.extras import missing_extra


def test_the_command_fits_the_installation_and_keeps_other_extras(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    for module in ("torch", "distributed", "psycopg"):
        monkeypatch.setitem(sys.modules, module, None)
    assert missing_extra("encoder", "It").endswith('run: pip install ".[encoder]"')
    (tmp_path / "uv-receipt.toml").touch()
    assert missing_extra("encoder", "It").endswith('run: uv tool install ".[encoder,parquet]"')
