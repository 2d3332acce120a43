"""News for readers: NRMS, NRMS-Reg, and our default with a trend term."""
