"""The names that people and other programs give to the columns that we read."""

# In each, the first name that the table has is taken; the order of the entries matters likewise.
LABELLING = {
    "item": ("item_id", "unit", "unit_id", "instance_id", "id"),
    "document": ("document_id", "doc", "doc_id", "paper", "paper_id"),
    "text": ("sentence_text", "sentence"),
    "annotator": ("annotator_id", "coder", "rater", "worker", "worker_id", "user", "user_id"),
    "label": ("labels", "category", "class", "code", "rating", "annotation", "zone", "function"),
    "round": (),
    "blind": (),
    "how": (),
    "note": ("notes", "comment", "comments", "remark", "remarks"),
    "section": ("section_name", "section_title"),
    "paragraph": (),
    "citation": ("citation_text",),
    "start": (),
    "end": (),
    "reference": (),
    "evidence": (),
}

RATINGS = LABELLING | {"item": (*LABELLING["item"], "sentence_id", "subject", "task", "case")}

PAPERS = LABELLING | {
    "item": ("item_id", "unit", "unit_id"),  # a bare `id` usually numbers the rows
    "sentence": ("sentence_id",),
    "sentence_in_paragraph": (),
    "before": (),
    "after": (),
    "kind": (),
    "self": (),
    "reference_text": (),
    "evidence_item": (),
    "evidence_start": (),
    "evidence_end": (),
    "unsure": (),
    "basis": (),
    "title": (),
    "authors": (),
    "year": (),
}

PERSON_LABELS, ITEM_LABELS = "annotator-labels", "item-labels"
METADATA, UNUSED = "metadata", "unused"

# What the user can say that a column is, the commonest first.
COMMON_ROLES = ("text", "document", "item", PERSON_LABELS, "label", "annotator", UNUSED)
PAPER_ROLES = tuple(dict.fromkeys([*COMMON_ROLES, METADATA, *PAPERS, ITEM_LABELS]))
UNIT_COLUMNS = ("document", "text", "citation", "start", "end", "reference")  # in place of `item`
RATING_ROLES = tuple(dict.fromkeys([*COMMON_ROLES, ITEM_LABELS, "round", "blind", *UNIT_COLUMNS]))

MEANINGS = {
    PERSON_LABELS: "One annotator's labels, under their name",
    ITEM_LABELS: "One item's labels, with a row for each annotator",
    "item": "Which sentence or citation the row is about",
    "document": "The paper",
    "text": "The sentence",
    "annotator": "Who gave the label",
    "label": "The label, or several with semicolons between",
    "round": "The round of labelling",
    "blind": "Whether the label was given blind",
    "how": "Whether the label was chosen, or a suggestion accepted",
    "note": "The annotator's note",
    "section": "The section's heading",
    "paragraph": "Which paragraph the sentence is in",
    "sentence_in_paragraph": "Where the sentence stands in its paragraph",
    "citation": "The citation's words",
    "start": "Where the citation starts in the sentence",
    "end": "Where the citation ends in the sentence",
    "reference": "The work cited",
    "evidence": "The words that justify the label",
    "sentence": "Which sentence the citation is in",
    "before": "Text before the sentence, shown but not labelled",
    "after": "Text after the sentence, shown but not labelled",
    "kind": "Whether the citation is formal or only a name",
    "self": "Whether it is a self-citation",
    "reference_text": "The cited work's entry in the reference list",
    "evidence_item": "Which sentence the evidence is in",
    "evidence_start": "Where the evidence starts",
    "evidence_end": "Where the evidence ends",
    "passages": "Every passage of the evidence, with the label that it is for",
    "unsure": "Whether the annotator was unsure",
    "basis": "What a final label rests on; predictions are left out",
    "title": "The paper's title",
    "authors": "The paper's authors, with semicolons between",
    "year": "The paper's year",
    METADATA: "Kept as a fact about the paper",
    UNUSED: "Not used",
}
