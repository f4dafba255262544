"""Exams: the exam file, drawing the papers, and the record of what was printed."""
