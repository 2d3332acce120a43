"""How a catalogue is kept in the store."""
