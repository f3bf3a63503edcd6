"""What must hold after every step of a simulated study. Each check takes the site and the model."""

from collections import Counter

from lxml import html

from tests.simulation.annotator_steps import private_mark
from tests.simulation.model import JOINABLE, KINDS, Gold
from tests.simulation.site import OBSERVER, number, table
from tests.support.studies import page_words

_TITLES = {"zones": "Argumentative zones", "citations": "Citation functions", "hedging": "hedging"}
_LEADS_PAGES = (
    "/papers",
    "/people",
    "/plan/practice",
    "/plan/pilot",
    "/plan/rounds",
    "/plan/unfinished",
    "/mending",
)


def expect(found, wanted):
    assert found == wanted, f"The product has {found}, and the model {wanted}."


def pages_open(site, model):
    for address in _LEADS_PAGES:
        site.get(address)


def labels_are_current(site, model):
    for scheme in KINDS:
        _, rows = site.export(scheme, what="labels", include=["pilot", "practice"])
        stored = {(x["item"], x["annotator"], x["round"]): x["label"] for x in rows}
        given = {
            (model.units(work)[text], work.person, work.round): model.name(scheme, label.id)
            for work in model.works(scheme=scheme)
            for text, label in model.shown(work).items()
        }
        expect(stored, given)


def other_labels_wait_visibly(site, model):
    expect(
        number("# late labels? waits? to be placed", page_words(site.get("/inbox"))),
        len(model.parked),
    )
    for old in (each for each in model.retired if each.labels and each.id):
        page = site.get(f"/mending/papers/{model.papers[old.paper].number}")
        listed = page_words(page, f"//form[@aria-label='{old.id.partition('/')[2]}']//li")
        owners = {x: "Gold" if isinstance(x, Gold) else model.work[x].person for x in old.labels}
        replaced = {x for x in owners if old.outdated.get(x, set()) >= {*old.successors}}
        for owner, name in owners.items():
            if not any(text in model.labels[owner] for text in old.successors):
                assert owner in replaced or name in listed, f"{name}'s label on {old.id} is lost."
            if all(x in replaced for x in owners if owners[x] == name):
                assert name not in listed, f"{name}'s replaced label on {old.id} is back."


def blind_papers_leak_nothing(site, model):
    for person in model.present:
        blind, seen = model.blind_papers(person) & {*model.included()}, site.get("/", person).text
        for key in blind:
            for work in filter(model.is_latest, model.works([key], person=person)):
                paper = site.get(f"/api/v1/papers/{key}?scheme={work.scheme}", person)
                assert "suggestions" not in paper.json
                guesses = site.get(f"/api/v1/assignments/{work.id}/suggestions", person, (200, 403))
                assert "suggestions" not in guesses.json
                site.get(f"/adjudication/{work.scheme}/{key}", person, (403,))
                own = site.get(f"/api/v1/schemes/{work.scheme}/my-labels?q=private", person)
                seen += paper.text + own.text
        if blind and person == "lead":
            seen += site.get("/inbox", person).text
        for work in model.works(blind):
            earlier = model.works([work.paper], person=person, scheme=work.scheme, state="open")
            if work.person != person or any(x.round > work.round and x.blind for x in earlier):
                assert private_mark(work.id) not in seen, f"{person} sees {work}."


def dashboard_counts(site, model):
    page = site.get("/dashboard")
    work = model.works(model.included("corpus", "pilot"), kind="paper")
    work = [each for each in work if not model.is_emptied(each)]
    for scheme in {each.scheme for each in work}:
        theirs = [each for each in work if each.scheme == scheme]
        done = sum(len(model.wanted(each)) - model.unlabelled(each) for each in theirs)
        bare = sum(model.unlabelled(each) for each in theirs if each.held)
        expect(table(page, "Scheme")[_TITLES[scheme]][0], f"{done} of {done + bare}")
    text, gaps = page_words(page), model.gaps()
    if "All assigned work is labelled" in text:
        assert not gaps and not any(model.unlabelled(x) for x in work if x.held)
    waiting = {x.paper for x, missing in gaps.items() if missing > model.accepted_gaps.get(x, 0)}
    expect(number("# unfinished paper", text), len(waiting))
    assert not [x for x in model.works(state="open", kind="paper") if x.person in model.removed]


def dashboard_counts_what_its_links_show(site, model):
    for lead in (OBSERVER, "lead"):
        text, blind = page_words(site.get("/dashboard", lead)), model.blind_papers(lead)
        questions = [x for x in model.questions if model.work[x].paper not in blind]
        parked = [x for x, _ in model.parked if model.work[x].paper not in blind]
        expect(number("Answer # open question", text), len(questions))
        expect(number("Place # late label", text), len(parked))


def plan_counts(site, model):
    page = site.get("/plan")
    if not model.started:
        return
    left = Counter()
    for work in model.works(model.included("corpus", "pilot"), kind="paper", round=1, state="open"):
        left[work.person] += model.unlabelled(work)
    shares = table(page, "Still to give")
    expect(+Counter({name: int(row[-1]) for name, row in shares.items()}), +left)
    if sample := number(r"# of your \d+ papers?, drawn", page_words(page)):
        papers = [
            x
            for x in model.included("corpus")
            if any(model.wanted(Gold(x, s)) for s in model.planned)
        ]
        expect(sample, sum(model.papers[key].in_sample for key in papers))
        expect(number("of your # paper", page_words(page)), len(papers))


def export_counts(site, model, without=()):
    for scheme in KINDS:
        summary, rows = site.export(scheme, what="gold", without_annotators=list(without))
        gold, disputed, bare = model.gold(scheme, without)
        wanted = {
            model.papers[key].units[scheme][text]: model.name(scheme, label)
            for (key, text), label in gold.items()
        }
        expect({row["item"]: row["label"] for row in rows}, wanted)
        for row in rows:
            page = model.papers[row["document"]].pages.get(row["text"].split()[0])
            expect(row.get("page") or None, page)
        expect(number("Exported [^.]*?# (?:sentence|citation)", summary), len(gold))
        expect(number("# unsettled", summary), disputed)
        assert without or number("# unlabelled", summary) == bare
        assert all(name in summary for name in without), "The summary hides a filter."


def results_counts(site, model):
    """An estimate counts the sample's labels, of which a provisional one may leave some out."""
    for scheme in KINDS:
        page = site.get(f"/results?scheme={scheme}")
        text, (gold, disputed, _) = page_words(page), model.gold(scheme)
        expect(number("until settled: # ", text), disputed)
        if "stimated for" in text:
            gold = {x: gold[x] for x in gold if x[1] in model.wanted(Gold(x[0], scheme))}
        counts = Counter(
            model.names[scheme][label] for value in gold.values() for label in value.split(";")
        )
        shown = +Counter({name: int(row[0]) for name, row in table(page, "Label").items()})
        if "labelled in the queue" in text:
            assert shown < counts
        else:
            expect(shown, counts)


def data_card_counts(site, model, without=()):
    gold = {scheme: model.gold(scheme, without)[0] for scheme in KINDS}
    released = site.release(without_annotators=list(without))
    expect(bool(released), any(gold.values()))
    card, manifest = released or ("", {"schemes": {}})
    for scheme, facts in manifest["schemes"].items():
        section = card.partition(f"## {_TITLES[scheme]}")[2].partition("\n## ")[0]
        counts = Counter(x for value in gold[scheme].values() for x in value.split(";"))
        for label, name in model.names[scheme].items():
            expect(number(rf"\| {name} \|.*\| # \|", section), counts[label])
        votes = [
            said for key in model.included("corpus") for said in model.votes(key, scheme).values()
        ]
        given = Counter(person for said in votes for person in said if person not in without)
        stated = {x["name"]: x["blind"] + x["assisted"] + x["other"] for x in facts["annotators"]}
        expect(stated, given)
        if any(len(said) > 1 for said in votes):
            assert "Nothing has been labelled by two people" not in section


def queue_is_offered(site, model):
    """My work need not offer the queue of a scheme in which nothing is labelled."""
    for person in model.present:
        forms = html.fromstring(site.get("/", person).text).xpath("//form/@action")
        for scheme in KINDS:
            is_open = bool(model.open_to(person, scheme))
            in_use = any(map(model.current, model.works(scheme=scheme)))
            held = model.pass_mark and model.works(person=person, scheme=scheme, kind="practice")
            if not is_open or (in_use and not held):
                expect((f"/queue/{scheme}" in forms), is_open)


def a_pass_is_listed_once(site, model):
    for person in model.present if model.joined and not model.pass_mark else ():
        links = html.fromstring(site.get("/", person).text).xpath("//a/@href")
        for work in model.works(person=person, kind="paper", state="open"):
            first, *others = sorted(model.asked_with(work), key=lambda x: x.scheme != JOINABLE[0])
            for other in others:
                assert f"/desk/{other.id}" not in links, f"{other} is listed beside {first}."


def answers_arrive(site, model):
    for work, answer in ((model.work[each], answer) for each, answer in model.answers):
        repeating = not model.is_latest(work) and work.paper in model.blind_papers(work.person)
        if work.person in model.present and not repeating:
            assert answer in site.get("/", work.person).text


def practice_is_fair(site, model):
    for work in model.works(model.included("practice"), kind="practice"):
        if model.is_emptied(work):
            continue
        page = page_words(site.get(f"/practice/{work.id}"))
        if "That is a pass" in page:
            model.passed.add(work.id)
        elif model.pass_mark:
            assert work.id not in model.passed, "A pass was taken away."
        answers = model.practice_answers(Gold(work.paper, work.scheme))
        if (
            model.shown(work)
            and work.state == "open"
            and work.person in model.present
            and model.is_latest(work)
        ):
            news = site.get(f"/api/v1/assignments/{work.id}", work.person).json
            shown = {unit: each["gold"] for unit, each in news["practice"]["units"].items()}
            wanted = {
                model.units(work)[text]: model.name(work.scheme, answers[text])
                for text in answers.keys() & model.current(work).keys()
            }
            expect(shown, wanted)


def named_models_count_and_suggest(site, model):
    for (scheme, name), predicted in model.predictions.items():
        covered = {
            key: predicted.keys() & model.in_scope(Gold(key, scheme)).values()
            for key in model.included()
        }
        is_shown = model.showing.get(scheme) == name
        row = table(site.get(f"/model/others?scheme={scheme}"), "Papers")[
            name + " shown" * is_shown
        ]
        expect(number("# of", row[0]), sum(map(len, covered.values())))
        for work in filter(model.is_latest, model.works(scheme=scheme, kind="paper")):
            is_blind = work.blind or work.paper in model.blind_papers(work.person)
            if is_shown and covered[work.paper] and work.person in model.present and not is_blind:
                paper = site.get(f"/api/v1/papers/{work.paper}?scheme={scheme}", work.person).json
                units = predicted.keys() & model.units(work).values()
                wanted = {unit: model.name(scheme, predicted[unit].id) for unit in units}
                named = {unit: x for unit, x in paper["suggestions"].items() if "shown_by" not in x}
                expect({unit: x["label"] for unit, x in named.items()}, wanted)
                expect(paper["shown_by"], name)


CHECKS = (
    pages_open,
    labels_are_current,
    other_labels_wait_visibly,
    blind_papers_leak_nothing,
    dashboard_counts,
    dashboard_counts_what_its_links_show,
    plan_counts,
    export_counts,
    results_counts,
    data_card_counts,
    queue_is_offered,
    a_pass_is_listed_once,
    answers_arrive,
    practice_is_fair,
    named_models_count_and_suggest,
)
