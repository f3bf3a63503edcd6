"""An annotator's work: the labelling page, saving, the queue, questions and handing in."""
