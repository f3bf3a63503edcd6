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
    "before": (),
    "after": (),
    "kind": (),
    "self": (),
    "reference_text": (),
    "evidence_item": (),
    "evidence_start": (),
    "evidence_end": (),
    "basis": (),
    "title": (),
    "authors": (),
    "year": (),
}

MEANINGS = {
    "item": "Which sentence or citation the row is about",
    "document": "The paper",
    "text": "The sentence",
    "annotator": "Who gave the label",
    "label": "The label",
    "round": "The round of labelling",
    "blind": "Whether the label was given blind",
    "how": "Whether the label was chosen, or a suggestion accepted",
    "note": "The annotator's note",
    "section": "The section's heading",
    "paragraph": "Which paragraph the sentence is in",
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
    "basis": "What a gold label rests on; predictions are left out",
    "title": "The paper's title",
    "authors": "The paper's authors, with semicolons between",
    "year": "The paper's year",
    "metadata": "Kept as a fact about the paper",
    "unused": "Not used",
}
