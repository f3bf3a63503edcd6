"""Reading a PDF: from words on pages to lines, passages and a paper. See docs/pdf.md."""
