"""The method: templates, similarity, clusters, fit and recommendation. It opens no socket."""
