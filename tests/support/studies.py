"""Setting up small studies through the product's own services."""

import re
import secrets
from dataclasses import replace

from click.testing import CliRunner
from lxml import html
from werkzeug.datastructures import MultiDict
from werkzeug.security import generate_password_hash

from annotator.cli.main import main
from annotator.domain.document import Document, Original, Reading
from annotator.domain.paper import Citation, Paper, Paragraph, Reference, Section, Sentence
from annotator.services.core.people import create_user
from annotator.services.core.snapshot import open_snapshot
from annotator.services.importing.imports import import_readings
from annotator.services.labelling.operations import save_operations

PASSWORD = "correct horse"
_QUICK_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")

SENTENCES = [
    [
        "Songbirds sing most around dawn.",
        "Varga (2016) recorded blackbirds under street lamps.",
        "That survey could not separate light from noise.",
        "Here we test whether lamps alone wake {name}.",
    ],
    [
        "We use the detector of Okafor (2019).",
        "We placed one recorder in each territory of {name}.",
        "Lit {name} sang forty minutes earlier.",
        "This is in line with Varga (2016).",
    ],
]
_REFERENCES = {"Varga (2016)": "r1", "Okafor (2019)": "r2"}


def small_paper(name, paragraphs=SENTENCES):
    """Sentences s1 to s8 in two sections, and citations c1 to c3, unless other text is given."""
    sections, sentences, citations = [], 0, 0
    for number, texts in enumerate(paragraphs):
        built = []
        for text in (each.replace("{name}", name) for each in texts):
            found = []
            for match in re.finditer("|".join(map(re.escape, _REFERENCES)), text):
                citations += 1
                found.append(Citation(f"c{citations}", *match.span(), _REFERENCES[match.group()]))
            sentences += 1
            built.append(Sentence(f"s{sentences}", text, tuple(found)))
        sections.append(Section("Method" if number else "Introduction", (Paragraph(tuple(built)),)))
    references = (
        Reference("r1", "Varga, E. 2016. Lamps and blackbirds.", ("Varga",), "2016"),
        Reference("r2", "Okafor, N. 2019. A song detector.", ("Okafor",), "2019"),
    )
    return Paper(name, f"On {name}", ("A. Author",), 2024, tuple(sections), references)


def bring_in(project, paper, labels=(), options=None):
    """Import a paper value, with no parser process to wait for, and give its id."""
    file = Original(f"{paper.id}.txt", ascii(paper).encode())  # the same file is the same paper
    document = Document(paper, "text", tuple(labels), file)
    report = import_readings(project, [Reading(paper.id, (document,))], options)
    assert report.failures == []
    return report.papers[0].id


def bring_in_text(project, name, paragraphs=SENTENCES, **fields):
    return bring_in(project, replace(small_paper(name, paragraphs), **fields))


def add_person(project, name, role="annotator"):
    with project.database.write() as session:
        user = create_user(session, name, role)
        user.password_hash = _QUICK_HASH
    return user


def operation(unit, label, scheme="zones", **fields):
    return {"id": secrets.token_hex(8), "unit": unit, "scheme": scheme, "label": label} | fields


def give_labels(project, user, paper, labels, scheme="zones", **fields):
    """`labels` maps local ids to names; a list stands for s1, s2 and so on."""
    if not isinstance(labels, dict):
        labels = {f"s{number}": name for number, name in enumerate(labels, 1)}
    sent = [operation(f"{paper}/{unit}", name, scheme, **fields) for unit, name in labels.items()]
    answers = save_operations(project, user, sent)
    assert [answer["status"] for answer in answers] == ["saved"] * len(sent), answers


def labelled(project, paper, scheme="zones"):
    with open_snapshot(project, scheme) as snapshot:
        return next(each for each in snapshot.papers if each.paper.id == paper)


def csrf_token(client, path):
    return re.search(r'name="csrf-token" content="([^"]+)"', client.get(path).text).group(1)


def log_in(app, name):
    client = app.test_client()
    form = {"name": name, "password": PASSWORD, "csrf_token": csrf_token(client, "/login")}
    assert client.post("/login", data=form).status_code == 303
    client.environ_base["HTTP_X_CSRFTOKEN"] = csrf_token(client, "/login")
    return client


def page_words(reply, path="//main"):
    """The text of a page, or of the elements at an XPath, with single spaces."""
    found = html.fromstring(reply.text).xpath(path)
    return " ".join(" ".join(each.text_content() for each in found).split())


def form_of(reply, button):
    """The page's first form with a button of exactly this text."""
    return html.fromstring(reply.text).xpath("//form[.//button[normalize-space()=$b]]", b=button)[0]


def submit(client, reply, button, **typed):
    """Press a button on the page in `reply`, with the form as it stands but for what is `typed`."""
    form = form_of(reply, button)
    pressed = form.xpath(".//button[normalize-space()=$b]", b=button)[0]
    values = [pair for pair in form.form_values() if pair[0] not in typed]
    values += [(pressed.get("name"), pressed.get("value", ""))] if pressed.get("name") else []
    address = form.action or reply.request.full_path
    return client.post(address, data=MultiDict([*values, *typed.items()]))


def run(project, *arguments, status=0, input=None):
    """Run a command in this process, and give Click's result."""
    words = ["-C", str(project.folder), *map(str, arguments)]
    result = CliRunner().invoke(main, words, input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
