"""From a request to a diverse list of templates."""
