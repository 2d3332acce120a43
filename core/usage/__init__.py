"""How often, when and by whom templates were used."""
