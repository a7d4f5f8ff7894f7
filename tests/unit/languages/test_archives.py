"""Archives give their code, within the limits and inside their folder."""

import gzip
import io
import stat
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from c7score import limits
from c7score.errors import InputError, LimitError
from c7score.languages.archives import open_archive
from c7score.languages.finding import open_packages

WHEEL = {"tides-2.0.dist-info/METADATA": "Name: tides\nVersion: 2.0\n", "tw/__init__.py": "x = 1"}
NPM = {"package/package.json": '{"name": "@sea/tides", "version": "1.0.0"}', "package/a.d.ts": ""}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    yield
    assert not list((tmp_path / "scratch").iterdir())


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(files, *members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for member in members:
            archive.addfile(member)
        for name, text in files.items():
            archive.addfile(entry(name, size=len(text)), io.BytesIO(text.encode()))
    return data.getvalue()


def entry(name, **facts):
    member = tarfile.TarInfo(name)
    for fact, value in facts.items():
        setattr(member, fact, value)
    return member


def opened(data):
    with open_archive(data, "upload") as (package,):
        paths = [each for each in package.root.rglob("*") if not each.is_dir() or each.is_symlink()]
        return package, {str(each.relative_to(package.root)): each.read_text() for each in paths}


def test_a_wheel_gives_its_code_and_the_names_of_its_compiled_modules():
    more = {"tw/logo.png": "x", "tw/_c.abi3.so": "x", "tides-2.0.data/purelib/extra.py": "y"}
    package, files = opened(zipped(WHEEL | more))
    assert (package.name, package.version, package.modules) == ("tides", "2.0", ("extra", "tw"))
    assert files == WHEEL | {"tw/_c.abi3.so": "", "extra.py": "y"}


def test_a_source_distribution_is_read_as_a_project():
    files = {"t-1/pyproject.toml": "project.name = 't'", "t-1/src/tw/__init__.py": ""}
    assert opened(tarred(files))[0].modules == ("tw",)


def test_links_and_devices_are_left_out():
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE)
    odd = [entry(f"package/{n}.js", type=kind, linkname="a.d.ts") for n, kind in enumerate(kinds)]
    package, files = opened(tarred(NPM, *odd))
    assert (package.modules, set(files)) == (("@sea/tides",), {"package.json", "a.d.ts"})
    link = zipfile.ZipInfo("tw/link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert opened(zipped(WHEEL | {link: "__init__.py"}))[1] == WHEEL


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("path", ["../../x.py", "a/../../../x.py", "..\\..\\x.py", "{}/x.py"])
def test_a_path_out_of_the_folder_is_refused(pack, path, tmp_path):
    with pytest.raises(InputError, match="outside its folder"):
        opened(pack(WHEEL | {path.format(tmp_path): ""}))
    assert not list(tmp_path.rglob("x.py"))


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "limit"),
    [
        ({f"tw/{n}.py": " " * 600_000 for n in range(2)}, "1 MB"),
        ({f"tw/{n}.txt": "" for n in range(60)}, "50 files"),
        ({f"{n}/{'a/' * 30}x.py": "" for n in range(2)}, "50 files"),
    ],
)
def test_an_archive_over_a_limit_is_refused(pack, files, limit, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PACKAGE_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_FILES", 50)
    with pytest.raises(LimitError, match=limit):
        opened(pack(WHEEL | files))


def test_a_tarball_is_not_read_on_through_a_huge_file_that_is_not_needed():
    with pytest.raises(LimitError, match="1,024 MB"):
        opened(gzip.compress(entry("package/a.bin", size=2**32).tobuf()))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "neither a wheel nor"),
        (zipped(WHEEL)[:-30], "damaged"),
        (tarred(NPM)[:-30], "damaged"),
        (gzip.compress(b"text"), "damaged"),
        (gzip.compress(entry("x", size=2**32, type=tarfile.XHDTYPE).tobuf()), "damaged"),
        (zipped(WHEEL, zipfile.ZIP_BZIP2), "not packed with Deflate"),
        (zipped({"a.md": ""}), "holds no package"),
        (zipped(WHEEL | {"tw/__init__.py/a.py": ""}), "cannot be unpacked"),
        (tarred({"package/package.json": "{"}), "upload: package.json is not valid JSON"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_archive_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        opened(data)


def test_a_wheel_without_code_names_the_one_that_has_it_or_uses_it(tmp_path):
    metadata = "Name: sea\nVersion: 2.0\nRequires-Dist: sea-slim==2.0\n"
    given = tmp_path / "sea-2.0-py3-none-any.whl"
    given.write_bytes(zipped({"sea-2.0.dist-info/METADATA": metadata}))
    with pytest.raises(InputError, match="wheel of sea-slim"):
        opened(given.read_bytes())
    Path(tmp_path, "sea_slim-2.0-py3-none-any.whl").write_bytes(zipped(WHEEL))
    with open_packages(str(given), None) as (package,):
        assert package.modules == ("tw",)
