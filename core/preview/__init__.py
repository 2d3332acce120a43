"""Templates drawn to scale, as SVG."""
