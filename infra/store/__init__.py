"""Where all state lives: plain objects, and the versions and jobs built on them."""
