"""Reads PDFs from their fonts, boxes, rules and outline."""
