"""A block in or after any construct is read, or else a warning or a skipped entry covers it."""

import io
import random
import zipfile

import pytest

from c7score.errors import InputError
from c7score.sources.folders import read_zip
from tests.constructs import FENCE, MARKUPS, Site

SEEDS = range(25)
each_markup = pytest.mark.parametrize("markup", MARKUPS.values(), ids=list(MARKUPS))


def read(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(f"kiln/{path}", text)
    return read_zip(packed.getvalue(), "kiln", "kiln.zip")


def unread(library, marks):
    code = "\n".join(entry.code for entry in library.entries)
    return [mark for mark in marks if mark not in code]


def build(markup, constructs, chance=None):
    """A plain block follows each construct. With `chance`, both go into random containers."""
    site, pieces = Site(markup), []
    for construct in constructs:
        piece = f"{site.fill(construct)}\n\n{site.fill(markup.whole[0])}"
        depth = chance.randint(0, min(2, len(markup.containers))) if chance else 0
        for container in chance.sample(markup.containers, depth) if depth else ():
            # MDX has imports only at the top level.
            if not construct.startswith(("import ", "export ")):
                piece = site.fill(container, piece)
        pieces.append(piece)
    site.files[markup.path] = site.fill(markup.frame, "\n\n".join(pieces)) + "\n"
    return site


def silent_losses(site):
    """The unread marks that stand above every warning on their page."""
    page = site.markup.path
    try:
        library = read(site.files)
    except InputError as error:
        return [] if page in str(error) else site.marks
    if any(f"kiln/{page}".startswith(each.path) for each in library.skipped):
        return []
    places = [each.partition(page)[2].split(":") for each in library.warnings if page in each]
    first = min(
        (int(at[1]) if at[0] == "" and at[1].isdecimal() else 1 for at in places), default=0
    )
    above = "\n".join(site.files[page].split("\n")[: max(0, first - 1)])
    return [mark for mark in unread(library, site.marks) if not first or mark in above]


def report(sites):
    return "\n\n".join(f"{lost} of:\n{site.files[site.markup.path][:1500]}" for site, lost in sites)


def assert_all_read(sites):
    failed = [(site, lost) for site in sites if (lost := unread(read(site.files), site.marks))]
    assert not failed, report(failed)


def assert_none_lost_silently(sites):
    failed = [(site, lost) for site in sites if (lost := silent_losses(site))]
    assert not failed, report(failed)


@each_markup
def test_blocks_in_and_after_each_construct_are_read(markup):
    assert_all_read(build(markup, [construct]) for construct in markup.whole)


@each_markup
def test_blocks_are_read_in_any_order_and_nesting(markup):
    chances = map(random.Random, SEEDS)
    assert_all_read(build(markup, each.choices(markup.whole, k=4), each) for each in chances)


@each_markup
def test_no_damaged_construct_loses_a_block_silently(markup):
    assert_none_lost_silently(build(markup, [construct]) for construct in markup.damaged)


@each_markup
def test_damage_among_other_constructs_loses_no_block_silently(markup):
    # One fault to a page, so that the warning for another cannot cover for it.
    sites = []
    for seed, damaged in enumerate(markup.damaged * 2):
        chance = random.Random(seed)
        constructs = [damaged, *chance.choices(markup.whole, k=3)]
        chance.shuffle(constructs)
        sites.append(build(markup, constructs, chance))
    assert_none_lost_silently(sites)


@pytest.mark.parametrize(
    "path",
    [
        "docs/archive/page.md",
        "docs/api/licenses/page.md",
        "docs/changes.md",
        "docs/es/index.md",
        "docs/index.fr.md",
        "docs/modules/ROOT/nav.adoc",
        "docs/page.org",
    ],
)
def test_a_page_is_read_or_listed_as_skipped(path):
    site = Site(MARKUPS["markdown"])
    library = read({each: site.fill(f"# Page\n\n{FENCE}\n") for each in ("docs/index.md", path)})
    is_listed = any(f"kiln/{path}".startswith(each.path) for each in library.skipped)
    assert unread(library, site.marks) == (site.marks[1:] if is_listed else [])


def test_a_hidden_folder_that_is_named_is_read():
    site = Site(MARKUPS["markdown"])
    page = site.fill(f"# Page\n\n{FENCE}\n")
    library = read({"context7.json": '{"folders": [".wiki"]}', ".wiki/page.md": page})
    assert unread(library, site.marks) == []
