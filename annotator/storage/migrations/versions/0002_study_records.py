"""Leases, undoing, logouts, practice scores, accepted gaps and published columns."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _leases()
    _undo_and_logouts()
    _scores_and_gaps()
    _published_columns()
    _paper_facts()
    _unfinished_uploads()
    _case_counts()
    _portions()
    _streams()
    _results()
    _reference_lists()
    _named_models()


def _leases() -> None:
    """Leases get a table, since a unit needs no rank to be given, and two may share it."""
    op.create_table(
        "leases",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_leases_scheme"),
        sa.ForeignKeyConstraint(["unit_id"], ["units.id"], name="fk_leases_unit_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_leases_user_id"),
        sa.PrimaryKeyConstraint("user_id", "scheme", "unit_id", name="pk_leases"),
    )
    op.execute(
        "INSERT INTO leases (user_id, scheme, unit_id, at) "
        "SELECT user_id, scheme, unit_id, leased_until FROM queue WHERE user_id IS NOT NULL"
    )
    with op.batch_alter_table("queue") as queue:
        queue.drop_constraint("fk_queue_user_id", type_="foreignkey")
        queue.drop_column("user_id")
        queue.drop_column("leased_until")


def _undo_and_logouts() -> None:
    """A mend keeps what undoes it, and an ended login is known."""
    op.add_column("mends", sa.Column("reversal", sa.JSON(), nullable=True))
    op.create_table(
        "logouts",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_logouts_user_id"),
        sa.PrimaryKeyConstraint("user_id", "login", name="pk_logouts"),
    )


def _scores_and_gaps() -> None:
    """Finished practice scores, and the unfinished papers that a lead chose to leave or pass on."""
    op.add_column(
        "assignments",
        sa.Column("replaced", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "accepted_gaps",
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("missing", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_accepted_gaps_paper_id"),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_accepted_gaps_scheme"),
        sa.PrimaryKeyConstraint("paper_id", "scheme", name="pk_accepted_gaps"),
    )
    op.create_table(
        "practice_scores",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("answered", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("right", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name="fk_practice_scores_assignment_id"
        ),
        sa.PrimaryKeyConstraint("assignment_id", name="pk_practice_scores"),
    )
    # A paper that people have practised on counts as given out, and so keeps its answers.
    op.execute(
        "INSERT INTO openings (paper_id, scheme, occasion, at) "
        "SELECT paper_id, scheme, 'practice', MIN(created_at) FROM assignments AS a "
        "WHERE kind = 'practice' AND changes > 0 AND NOT EXISTS (SELECT 1 FROM openings AS o "
        "WHERE o.paper_id = a.paper_id AND o.scheme = a.scheme AND o.occasion = 'practice') "
        "GROUP BY paper_id, scheme"
    )


def _published_columns() -> None:
    """Metadata columns that a project already has stay published, whatever they hold."""
    columns: set[str] = set()
    contents = sa.text("SELECT json FROM paper_contents").execution_options(yield_per=8)
    for content in op.get_bind().scalars(contents):
        columns.update(json.loads(content).get("metadata", ()))
    if columns:
        settings = sa.table("settings", sa.column("name", sa.Text), sa.column("value", sa.JSON))
        published = dict.fromkeys(sorted(columns), True)
        op.bulk_insert(settings, [{"name": "published-columns", "value": published}])


def _paper_facts() -> None:
    """A paper's row gets a copy of its metadata."""
    op.add_column("papers", sa.Column("facts", sa.JSON(), nullable=False, server_default="{}"))
    papers = sa.table("papers", sa.column("id", sa.Integer), sa.column("facts", sa.JSON))
    contents = sa.text("SELECT paper_id, json FROM paper_contents").execution_options(yield_per=8)
    found = {row: json.loads(text).get("metadata") for row, text in op.get_bind().execute(contents)}
    for row, facts in found.items():
        if facts:
            op.get_bind().execute(papers.update().where(papers.c.id == row).values(facts=facts))


def _unfinished_uploads() -> None:
    """A job whose files are still arriving has a state of its own."""
    op.execute(
        "UPDATE jobs SET state = 'uploading', error = NULL "
        "WHERE state = 'failed' AND error = 'The upload did not finish. Nothing was changed.'"
    )


def _case_counts() -> None:
    """Each paper's cases for adjudication, as last counted. They are derived when first needed."""
    op.create_table(
        "case_counts",
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_case_counts_paper_id"),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_case_counts_scheme"),
        sa.PrimaryKeyConstraint("scheme", "paper_id", name="pk_case_counts"),
    )


def _portions() -> None:
    """What a scope and a sample take of each paper, and how much of that each person has done."""
    op.add_column(
        "assignments", sa.Column("done", sa.Integer(), nullable=False, server_default="0")
    )
    op.execute("UPDATE assignments SET done = labelled")
    op.create_table(
        "portions",
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("in_scope", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Integer(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_portions_paper_id"),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_portions_scheme"),
        sa.PrimaryKeyConstraint("paper_id", "scheme", name="pk_portions"),
    )
    op.create_table(
        "portion_units",
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_portion_units_paper_id"),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_portion_units_scheme"),
        sa.ForeignKeyConstraint(["unit_id"], ["units.id"], name="fk_portion_units_unit_id"),
        sa.PrimaryKeyConstraint("unit_id", "scheme", name="pk_portion_units"),
    )
    op.create_index("ix_portion_units_paper_id", "portion_units", ["paper_id"])


def _streams() -> None:
    """A paper that a stream handed in can be taken back by undo."""
    op.add_column(
        "assignments",
        sa.Column("revocable", sa.Boolean(), nullable=False, server_default=sa.false()),
    )


def _results() -> None:
    """What results read. Both are derived: when first needed, and by the next training."""
    op.create_table(
        "settled_labels",
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("units", sa.LargeBinary(), nullable=False),
        sa.Column("sections", sa.LargeBinary(), nullable=False),
        sa.Column("votes", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_settled_labels_paper_id"),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_settled_labels_scheme"),
        sa.PrimaryKeyConstraint("scheme", "paper_id", name="pk_settled_labels"),
    )
    op.add_column("models", sa.Column("held_out", sa.LargeBinary(), nullable=True))


def _reference_lists() -> None:
    """Listed papers and their matches. A changed paper's metadata counts as typed."""
    op.create_table(
        "list_entries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_list_entries"),
    )
    op.create_table(
        "list_matches",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("how", sa.Text(), nullable=False),
        sa.Column("doubt", sa.Text(), nullable=False),
        sa.Column("given", sa.JSON(), nullable=False),
        sa.Column("replaced", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["entry_id"], ["list_entries.id"], name="fk_list_matches_entry_id"),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_list_matches_paper_id"),
        sa.PrimaryKeyConstraint("entry_id", "paper_id", name="pk_list_matches"),
    )
    typed = op.create_table(
        "typed_facts",
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_typed_facts_paper_id"),
        sa.PrimaryKeyConstraint("paper_id", "name", name="pk_typed_facts"),
    )
    changed = sa.text("SELECT id, facts, year FROM papers WHERE revision > 1")
    rows = [
        {"paper_id": row.id, "name": name}
        for row in op.get_bind().execute(changed.columns(facts=sa.JSON))
        for name in sorted({*row.facts, *["year"] * bool(row.year)})
    ]
    if rows:
        op.bulk_insert(typed, rows)


def _named_models() -> None:
    op.create_table(
        "named_models",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["scheme"], ["schemes.name"], name="fk_named_models_scheme"),
        sa.PrimaryKeyConstraint("id", name="pk_named_models"),
        sa.UniqueConstraint("scheme", "folded_name", name="uq_named_models_scheme_folded_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "predictions",
        sa.Column("model_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.Integer(), nullable=False),
        sa.Column("paper_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.Column("evidence", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["model_id"], ["named_models.id"], name="fk_predictions_model_id"),
        sa.ForeignKeyConstraint(["paper_id"], ["papers.id"], name="fk_predictions_paper_id"),
        sa.ForeignKeyConstraint(["unit_id"], ["units.id"], name="fk_predictions_unit_id"),
        sa.PrimaryKeyConstraint("model_id", "unit_id", name="pk_predictions"),
    )
    op.create_index("ix_predictions_paper_id_model_id", "predictions", ["paper_id", "model_id"])
    op.add_column("events", sa.Column("shown_by", sa.Text(), nullable=True))
    op.add_column("suggestions", sa.Column("shown_by", sa.Text(), nullable=True))
