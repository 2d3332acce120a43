"""tdIoU, the exact similarity of two templates (appendix A.2 of the template paper)."""
