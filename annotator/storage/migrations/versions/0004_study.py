"""Finished practice scores, and the unfinished papers that a lead chose to leave."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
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
