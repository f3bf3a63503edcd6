import pytest

from annotator.domain.errors import UserError
from annotator.domain.template import TEMPLATE
from annotator.services.core.config import Config, read_config


def test_the_shipped_file_shows_every_setting_with_its_default():
    config = read_config(TEMPLATE)
    assert config.model_dump(exclude_unset=True) == Config().model_dump(exclude={"language_models"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[server]\nprot = 1", "in server: unknown key “prot”. Did you mean “port”?"),
        ("[lerner]", "Did you mean “learner”?"),
        ("[server]\nport = 70000", "server port"),
        ('[server]\npublic_url = "example.org"', "begins with http"),
        ('[backups]\nfolder = "D:\\backups"', "D:/backups"),
        ("[server", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=r"config\.toml") as raised:
        read_config(tmp_path)
    assert cause in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "config.toml").write_bytes('[project]\r\nname = "Zürich"\r\n'.encode(encoding))
    assert read_config(tmp_path).project.name == "Zürich"


def test_a_trusted_host_may_be_given_as_an_address(tmp_path):
    text = '[server]\ntrusted_hosts = ["Lab.example:8000", "https://b.example/x", "c"]'
    (tmp_path / "config.toml").write_text(text, "utf-8")
    assert read_config(tmp_path).server.trusted_hosts == ("lab.example", "b.example", "c")
