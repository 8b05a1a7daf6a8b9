import pytest

from tfsent.errors import TfsentError
from tfsent.hub import model_file


def test_a_name_that_cannot_be_fetched_does_not_hide_the_next(tmp_path, monkeypatch):
    hub = pytest.importorskip("huggingface_hub")

    def download(repository, name):
        if name == "vocab.txt":
            raise hub.errors.LocalEntryNotFoundError(name)
        return tmp_path / name

    monkeypatch.setattr(hub, "hf_hub_download", download)
    assert model_file("some/model", "vocab.txt", "tokenizer.json") == tmp_path / "tokenizer.json"
    with pytest.raises(TfsentError, match="Check the name and the network"):
        model_file("some/model", "vocab.txt")


def test_a_folder_without_the_file_is_told_what_it_lacks(tmp_path):
    with pytest.raises(TfsentError, match="has no vocab.txt or tokenizer.json"):
        model_file(str(tmp_path), "vocab.txt", "tokenizer.json")
