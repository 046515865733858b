"""The command, as a teacher runs it."""

import subprocess
from hashlib import sha256

import pypdfium2
import pytest

from adbook.book.rules.verify import WrongFormula
from adbook.problems import bug, printing, students
from adbook.problems.command import main
from publishing.render import stage
from publishing.site import checks, wheel
from publishing.teaching import exam

# Teachers count on a seed. If these change, say so in the changelog.
DIGESTS = {1: "5dadb4daeb81", 2: "6b9e8139f4f5", 3: "6aa38cf495ec"}


def run(folder, *options):
    main(["--seed", "1", "--output", str(folder), *map(str, options)])


def text(path):
    pages = pypdfium2.PdfDocument(path)
    return " ".join(page.get_textpage().get_text_range() for page in pages)


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def digest(folder):
    return sha256((folder / "key.typ").read_bytes()).hexdigest()[:12]


@pytest.mark.parametrize("level", DIGESTS)
def test_a_seed_gives_the_recorded_paper(tmp_path, level):
    run(tmp_path, "--level", level, "--count", 9, "--language", "fr")
    assert digest(tmp_path) == DIGESTS[level]
    assert "Exercice 9" in text(tmp_path / "sheet.pdf")
    assert "corrigé" in text(tmp_path / "key.pdf")


@pytest.mark.slow
def test_the_wheel_gives_the_same_paper_without_a_framework(
    root, tmp_path, isolated_python
):
    stage.copy_sources(root, tmp_path / "copy")
    wheel.build(tmp_path / "copy", tmp_path)
    built = next(tmp_path.glob("*.whl"))
    python = isolated_python(built, ["numpy", "typst"])
    options = "--seed 1 --count 9 --language fr --output out"
    subprocess.run(
        [python, "-m", "adbook.problems", *options.split()],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "PYTHONHASHSEED": "5", "LC_ALL": "C"},
        check=True,
    )
    assert digest(tmp_path / "out") == DIGESTS[2]


@pytest.mark.parametrize(
    "options",
    [
        "--count 0",
        "--count 61",
        "--seed one",
        "--level 4",
        "--language de",
        "--kinds essay",
        "--students nobody.txt",
    ],
)
def test_a_bad_option_is_named_and_writes_nothing(tmp_path, capsys, options):
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path / "new", *options.split())
    assert options.split()[0] in capsys.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_no_file_is_overwritten_unasked(tmp_path, capsys):
    (tmp_path / "key.pdf").write_text("mine")
    for folder, told in (
        (tmp_path, "--overwrite"),
        (tmp_path / "key.pdf", "a file"),
    ):
        with pytest.raises(SystemExit):
            run(folder)
        assert told in capsys.readouterr().err.splitlines()[-1]
        assert contents(tmp_path) == {"key.pdf": b"mine"}
    run(tmp_path, "--overwrite")
    assert len(contents(tmp_path)) == 4
    assert "Problem 1" in text(tmp_path / "key.pdf")


def test_a_failed_check_writes_nothing(tmp_path, monkeypatch):
    def fail(*_):
        raise WrongFormula("off")

    monkeypatch.setattr(bug, "check", fail)
    with pytest.raises(SystemExit, match="1"):
        run(tmp_path / "new")
    assert not list(tmp_path.iterdir())


def test_an_edited_source_prints_again(tmp_path, capsys):
    run(tmp_path)
    source = tmp_path / "sheet.typ"
    edited = source.read_text("utf-8") + "\nNo calculators."
    source.write_text(edited, "utf-8-sig", newline="\r\n")
    with pytest.raises(SystemExit):
        printing.main([str(source)])
    printing.main([str(source), "--overwrite"])
    assert "No calculators." in text(tmp_path / "sheet.pdf")
    source.write_text("#oops", "utf-8")
    with pytest.raises(SystemExit):
        printing.main([str(source), "--overwrite"])
    assert "oops" in capsys.readouterr().err
    assert "No calculators." in text(tmp_path / "sheet.pdf")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
)
def test_a_class_list_reads_the_same_from_any_program(tmp_path, encoding):
    path = tmp_path / "class.csv"
    path.write_bytes('Zoé;Martin\r\n;\r\n"Lê";An\r\n'.encode(encoding))
    assert students.read(path) == ["Zoé Martin", "Lê An"]


@pytest.mark.parametrize(
    "header", ["", "Nom;Prénom\r\n", "sep=;\r\nLast name;First name;ID\r\n"]
)
def test_a_header_is_not_a_student(tmp_path, header):
    path = tmp_path / "class.csv"
    rows = 'Nomura;"Anne\nMarie"\r\n"O""Neil; Jr";#a $x/y\r\n'
    path.write_bytes((header + rows).encode("utf-8-sig"))
    assert students.read(path) == ["Nomura Anne Marie", 'O"Neil; Jr #a $x/y']


def test_a_file_name_loses_no_letter():
    assert students.file_name(1, "Cœur Søren") == "01-cœur-søren"
    assert students.file_name(2, "李 明") == "02-李-明"


@pytest.mark.parametrize(
    "data", [b"", b"Name", b"Name,Desk\nAnn,3", b"Ann\nAnn", b"PK\x03\x04"]
)
def test_an_unusable_class_list_is_refused(tmp_path, data):
    (tmp_path / "class.txt").write_bytes(data)
    with pytest.raises(ValueError, match=r"class\.txt"):
        students.read(tmp_path / "class.txt")


def test_each_student_gets_a_sheet_and_a_name_stays_text(tmp_path):
    odd, folder = '../#panic("x") $ \\', tmp_path / "out"
    (tmp_path / "class.txt").write_text(f"Zoé\n{odd}\n", "utf-8")
    run(folder, "--students", tmp_path / "class.txt")
    first, second = sorted(folder.glob("students/*"))
    assert (first.name, second.name) == ("01-zoe.pdf", "02-panic-x.pdf")
    assert odd in text(second)
    assert "Zoé" not in text(second)
    assert odd in text(folder / "key.pdf")
    with pytest.raises(SystemExit):  # their sheets would outlive their key
        run(folder, "--overwrite")


def test_the_sample_exam_is_the_commands_and_suits_the_site(tmp_path):
    site = tmp_path / "site"
    for language in "fr", "en":
        exam.write(site / language, language)
        (site / language / "chapters").mkdir()
        (site / language / "chapters/teachers.html").write_text("<p>Here")
        output = ["--language", language, "--output", str(tmp_path / language)]
        main([*exam.OPTIONS.split(), *output])
        written = contents(site / language / "exam")
        assert contents(tmp_path / language).items() < written.items()
        assert b"<math" in written["sheet.html"]
    assert [*checks.leftovers(site), *checks.links(site)] == []
