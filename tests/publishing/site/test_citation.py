import pytest

from adbook.language import LANGUAGES
from publishing.project import BuildError, read_yaml, site_url
from publishing.site import citation


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cover_bears_the_cited_title_and_author(root, language):
    book = read_yaml(root / f"_quarto-{language}.yml")["book"]
    cited = citation.read(root, language)
    title = cited.title.replace(" :", ":").lower()
    assert title == f"{book['title']}: {book['subtitle']}".lower()
    author = read_yaml(root / "_quarto-en.yml")["book"]["author"]
    assert cited.author == author["name"]["literal"]


def test_no_address_is_cited_unless_one_is_given(root, monkeypatch):
    monkeypatch.delenv("ADBOOK_SITE_URL", raising=False)
    assert "url" not in citation.read(root, "fr").bibtex()
    monkeypatch.setenv("ADBOOK_SITE_URL", "https://example.org/fork/")
    bibtex = citation.read(root, "fr").bibtex()
    assert "url = {https://example.org/fork/fr/}" in bibtex


@pytest.mark.parametrize("address", ["example.org", 'https://a.org/"$(x)'])
def test_a_malformed_address_is_refused(monkeypatch, address):
    monkeypatch.setenv("ADBOOK_SITE_URL", address)
    with pytest.raises(BuildError, match="ADBOOK_SITE_URL"):
        site_url()
