"""InDesign documents (IDML) and snippets (IDMS) as templates."""
